# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/FAQ.md
# No bug: a baseline whose outcomes, such as node-hours and pod-seconds pending, compare policies.
name: daily-demand
description: For a week, a pool follows a workload that is five times as large at noon as at night.
duration: 168h
autoscaler: {defaults: gardener}

pools:
  - {name: worker, replicas: 4, min: 2, max: 20, capacity: {cpu: 4, memory: 16Gi}}
workloads:
  - name: web
    replicas: 32
    requests: {cpu: 500m, memory: 1Gi}
    pdb: {maxUnavailable: 25%}
    demand: {repeat: 24h, replicas: {0h: 32, 6h: 64, 8h: 120, 11h: 160, 15h: 120, 18h: 64, 21h: 32}}

expect:
  - {name: no-long-wait, never: {workload: web, pending: "> 0"}, for: 5m}
  - {name: full-at-noon, eventually: {pool: worker, replicas: 20}, within: 12h}
  - {name: small-at-night, at-end: {pool: worker, replicas: "<= 8"}}
