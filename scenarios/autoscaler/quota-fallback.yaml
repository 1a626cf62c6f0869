# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/FAQ.md
name: quota-fallback
description: The preferred pool runs out of quota, so the autoscaler backs off and grows another from zero.
duration: 15m
autoscaler:
  flags: {expander: priority}

pools:
  - {name: main, replicas: 1, min: 1, max: 5, capacity: {cpu: 4}, priority: 10, quota: 1}
  - {name: spare, replicas: 0, min: 0, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {id: rise, at: 1m, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: demand-is-met, eventually: {workload: web, ready: 4}, after: rise, within: 3m}
  - {name: main-keeps-its-quota, at-end: {pool: main, replicas: 1}}
  - {name: spare-has-the-rest, at-end: {pool: spare, replicas: 3}}
