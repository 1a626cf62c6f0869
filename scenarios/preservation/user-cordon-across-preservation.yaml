# https://github.com/gardener/machine-controller-manager/pull/1119
# v0.62.1 closes a preserved node with a cordon, and cannot tell its own from a user's. The fix taints.
name: user-cordon-across-preservation
description: A node that a user cordoned fails, is preserved and recovers.
duration: 30m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 30s, cordon: worker-2}
  - {at: 45s, annotate: {machine: worker-2, preserve: when-failed}}
  - {at: 70s, fail-node: worker-2}
  - {when: {machine: worker-2, preserved: true}, after: 4m, recover-node: worker-2}

expect:
  - {name: recovers, at-end: {machine: worker-2, phase: Running, preserved: false}}
  - {name: stays-cordoned, at-end: {node: worker-2, cordoned-by: user}}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [user-cordon-kept, stays-cordoned]}
  - {name: after, policy: {mcm: pr-1119}, schedules: 20}
