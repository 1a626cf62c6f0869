# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.34/cluster-autoscaler/core/scaleup/orchestrator/executor.go
# No bug: a write that fails for a minute counts as a failed scale-up.
name: outage-backs-pool-off
description: The control cluster is away for 90 s, and a pod waits five minutes longer than that.
duration: 15m
world: {preset: bare}
autoscaler: true

pools:
  - {name: worker, replicas: 1, min: 1, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 1m, api-outage: {cluster: control, for: 90s}}
  - {at: 1m, scale-workload: {name: web, replicas: 2}}

expect:
  - {name: pool-waits, never: {pool: worker, replicas: 2}, within: 6m}
  - {name: demand-is-met, at-end: {workload: web, ready: 2}}
