# https://github.com/gardener/machine-controller-manager/pull/1108
# https://github.com/gardener/machine-controller-manager/pull/1118
name: every-node-uncordoned
description: MCM uncordons every Running machine's node, although nothing is preserved.
duration: 15m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 1m, cordon: worker-2}

expect:
  - {name: stays-cordoned, at-end: {node: worker-2, cordoned-by: user}}

cases:
  - {name: before, policy: {mcm: v0.62.0}, violates: [user-cordon-kept, stays-cordoned]}
  - {name: after, policy: {mcm: v0.62.1}}
