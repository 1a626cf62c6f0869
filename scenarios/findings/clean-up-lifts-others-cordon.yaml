# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/utils/taints/taints.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# With cordon-node-before-terminating, CleanTaints uncordons whoever else wants the node closed: a
# user, or MCM, which has drained it and is about to delete its VM. It needs no fault.
name: clean-up-lifts-others-cordon
description: A pool is scaled to its minimum during the autoscaler's drain, and the clean-up reopens the node.
duration: 10m
policy: {mcm: pr-1119, autoscaler: gen4}
autoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 2m}}

pools:
  - {name: worker, replicas: 3, min: 1, max: 6, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m}}

steps:
  - {id: cordon, at: 1m, cordon: worker-2}
  - {id: shrink, at: 2m20s, scale: {pool: worker, replicas: 1}}

cases:
  - {name: plain, skip-steps: [shrink]}
  - {name: cordoned-by-mcm, skip-steps: [cordon], violates: [drained-before-disruption]}
  - {name: cordoned-by-user, violates: [drained-before-disruption, user-cordon-kept]}
  - {name: hardened, policy: {autoscaler: hardened}}
