# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.34/cluster-autoscaler/core/static_autoscaler.go
# No bug: a conflict costs a retry, a failed taint a cool-down, and MCM's absence every pass.
name: scale-down-postponed
description: An empty node is due to go at 1m10s, and goes later for each kind of trouble.
duration: 8m
world: {preset: bare}
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 2, min: 1, max: 2, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

expect:
  - {name: not-on-time, never: {pool: worker, replicas: 1}, within: 75.5s}
  - {name: node-goes, at-end: {node: worker-2, exists: false}}

cases:
  - name: conflict
    steps:
      - {at: 64s, lag: {process: autoscaler, kind: node, by: 10s, for: 2s}}
      - {at: 65s, annotate: {node: worker-2, example.com/owner: ops}}
  - {name: outage, steps: [{at: 65s, api-outage: {cluster: target, for: 10s}}]}
  - {name: mcm-is-down, steps: [{at: 1m, restart: {process: mcm, down: 2m}}]}
