# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.34/cluster-autoscaler/simulator/drainability/rules/rules.go
# safe-to-evict: "true" is asked before the budget, so the autoscaler begins a drain that cannot end,
# and does so again and again.
name: scale-down-called-off
description: A budget allows no eviction, and the autoscaler finds that out early, late or by trying.
duration: 5m
world: {preset: bare}
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 2, min: 1, max: 2, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 1}, pdb: {minAvailable: 2}}

expect:
  - {name: nodes-stay, always: {pool: worker, replicas: 2}}
  - {name: nodes-stay-open, never: {node: "*", unschedulable: true}}

cases:
  - {name: early}
  - name: late
    workloads: [{name: web, replicas: 3, requests: {cpu: 1}, pdb: {minAvailable: 2}}]
    steps: [{when: {node: "*", unschedulable: true}, after: 1s, scale-workload: {name: web, replicas: 2}}]
    violates: [nodes-stay-open]
  - name: by-trying
    workloads: [{name: web, replicas: 2, requests: {cpu: 1}, pdb: {minAvailable: 2}, annotations: {safe-to-evict: true}}]
    violates: [nodes-stay-open]
