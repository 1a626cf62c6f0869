# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.34/cluster-autoscaler/core/scaledown/actuation/delete_in_batch.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# After a failed scale-down, CleanUpAndRecordFailedScaleDownEvent calls CleanToBeDeleted and ignores
# its error. The node keeps the hard taint until the autoscaler restarts.
name: failed-clean-up-strands-node
description: A scale-down fails, one write of its clean-up does too, and the node stays closed.
duration: 20m
policy: {mcm: pr-1119, autoscaler: gen4}
autoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 2m}}

pools:
  - {name: worker, replicas: 3, min: 1, max: 6, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m}}

steps:
  - {at: 2m, join-fault: {for: 1m}}
  - {at: 2m20s, rollout: worker}
  - {id: fault, at: 2m30s, api-fault: {actor: autoscaler, verb: update, kind: node, times: 1}}

cases:
  - {name: plain, skip-steps: [fault]}
  - {name: write-fails, violates: [no-stranded-cordon]}
  - {name: hardened, policy: {mcm: hardened, autoscaler: hardened}}
