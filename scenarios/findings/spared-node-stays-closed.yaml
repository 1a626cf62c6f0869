# https://github.com/gardener/autoscaler/pull/425
# Found by `explore --invent`. Not confirmed on the real controllers. The core's half is read from
# source (actuation/delete_in_batch.go); the provider's follows from this change and from pull/438.
# ForceDeleteNodes passes over a preserved machine and reports success, so the actuator does not
# call CleanToBeDeleted. The node keeps ToBeDeletedByClusterAutoscaler and its cordon until the
# autoscaler restarts. It needs no fault.
name: spared-node-stays-closed
description: A user preserves a machine while the autoscaler drains its node, and the node stays closed.
duration: 40m
policy: {mcm: pr-1119, autoscaler: gen4}
autoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 2m}}

pools:
  - {name: worker, replicas: 3, min: 1, max: 6, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m}}

expect:
  - {name: reopens, at-end: {node: worker-2, open: true}}

cases:
  - {name: before-the-drain, add-steps: [{at: 1m, annotate: {machine: worker-2, preserve: now}}]}
  - name: in-mid-drain
    add-steps: [{at: 2m30s, annotate: {machine: worker-2, preserve: now}}]
    violates: [reopens]
  - name: hardened
    policy: {autoscaler: hardened}
    add-steps: [{at: 2m30s, annotate: {machine: worker-2, preserve: now}}]
