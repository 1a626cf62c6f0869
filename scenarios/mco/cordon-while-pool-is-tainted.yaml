# https://github.com/openshift/machine-config-operator/blob/7ff337a4f/pkg/controller/node/node_controller.go
# Read from source. A sync lists the nodes, taints each with two requests at 5 a second, and only then
# chooses, from that list. So a large pool needs no lag to miss a cordon.
name: cordon-while-pool-is-tainted
description: A user cordons a node 25 s into a rollout of 100, and the pool still chooses it first.
duration: 8m
checks: {converges: off} # the other 99 nodes add nothing

pools:
  - {name: worker, manager: mco, replicas: 100}

steps:
  - {at: 10s, rollout: worker}
  - {at: 35s, cordon: worker-1}

cases:
  - {name: upstream, violates: [user-cordon-kept]}
  - {name: field-manager, policy: {switches: {keep-user-cordon: on}}}
