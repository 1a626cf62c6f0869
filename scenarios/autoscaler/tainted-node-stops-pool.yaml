# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.34/cluster-autoscaler/processors/nodeinfosprovider/mixed_nodeinfos_processor.go
# The autoscaler expects a pool's next node to be like one that it has, taints included.
name: tainted-node-stops-pool
description: A user's taint on a pool's only node keeps the pool from growing until it is lifted.
duration: 15m
autoscaler: true

pools:
  - {name: worker, replicas: 1, min: 1, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 30s, taint: {node: worker-1, key: maintenance}}
  - {at: 1m, scale-workload: {name: web, replicas: 2}}
  - {at: 8m, untaint: {node: worker-1, key: maintenance}}

expect:
  - {name: pool-waits, never: {pool: worker, replicas: 2}, within: 8m}
  - {name: demand-is-met, at-end: {workload: web, ready: 2}}
