# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/core/podlistprocessor/currently_drained_nodes.go
# Before 1.31 an evicted pod asks for room until it is gone, although its replacement has some.
name: drain-counts-pod-twice
description: A pod arrives during the autoscaler's drain, and gets one node more than it needs.
duration: 8m
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 2, min: 1, max: 4, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 2500m}}
  - {name: cache, replicas: 1, requests: {cpu: 1500m}}
  - {name: batch, replicas: 0, requests: {cpu: 4}}

steps:
  - {at: 1m16s, scale-workload: {name: batch, replicas: 1}}

expect:
  - {name: two-nodes-suffice, always: {pool: worker, replicas: "<= 2"}}
  - {name: demand-is-met, at-end: {workload: batch, ready: 1}}

cases:
  - {name: before, policy: {switches: {ignore-evicted-pods: off}}, violates: [two-nodes-suffice]}
  - {name: after}
