# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/core/scaledown/actuation/actuator.go
# Found by `explore`. Confirmed on the real controllers: 15 of 24 runs, which is each that chose worker-1.
# It survives Gardener's defaults.
# When a taint fails, taintNodesSync cleans the nodes before it but not that node itself. If the
# write took effect, the node keeps ToBeDeletedByClusterAutoscaler until the autoscaler chooses it
# again or restarts.
name: taint-unanswered
description: The answer to the autoscaler's taint is lost, and the node stays closed.
duration: 30m
policy: {mcm: pr-1119, autoscaler: gen3}
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 2, min: 1, max: 4, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 0, requests: {cpu: 3}}

steps:
  - {at: 72s, scale-workload: {name: web, replicas: 4}}

cases:
  - {name: plain}
  - name: answer-lost
    schedule: [{fail: after, actor: autoscaler, verb: update, kind: node, name: worker-1, occurrence: 2}]
    violates: [no-stranded-cordon]
