# https://github.com/gardener/autoscaler/blob/9be7b09a5/cluster-autoscaler/cloudprovider/mcm/mcm_manager.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# MCM disables scale-down only while an old set has a Ready machine, and the provider's rollout
# guard comes after the core has tainted and cordoned a node. So while a dead old machine drains,
# the same new node is closed and reopened in turn.
name: rollout-node-chosen-again-and-again
description: An old node dies in a rollout, and the autoscaler keeps closing a new one that it cannot remove.
duration: 20m
policy: {mcm: pr-1119, autoscaler: gen4}
autoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 2m}}

pools:
  - {name: worker, replicas: 1, min: 0, max: 3, capacity: {cpu: 4}}
  - {name: spare, replicas: 1, min: 1, max: 1, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}, placement: {worker-1: 1}}

steps:
  - {at: 1m, rollout: worker}
  - {id: death, at: 2m, fail-node: worker-1}

expect:
  - {name: stays-open, never: {node: worker-2, taints: has ToBeDeletedByClusterAutoscaler}, within: 8m}

cases:
  - {name: dead-old-node, violates: [stays-open]}
  - {name: hardened, policy: {mcm: hardened, autoscaler: hardened}}
