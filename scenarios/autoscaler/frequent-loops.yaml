# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.35/cluster-autoscaler/config/flags/flags.go
# A pass grows one pool. With frequent loops, the next follows a scale-up at once.
name: frequent-loops
description: Pods need two pools to grow, and the second waits for the next scan.
duration: 10m
autoscaler: true

pools:
  - {name: first, replicas: 0, max: 1, priority: 1, capacity: {cpu: 4}}
  - {name: second, replicas: 0, max: 1, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 0, requests: {cpu: 3}}

steps:
  - {at: 23s, scale-workload: {name: web, replicas: 2}}

expect:
  - {name: both-grow-at-once, eventually: {pool: second, replicas: 1}, within: 36s}

cases:
  - {name: before, policy: {autoscaler: gen3}, violates: [both-grow-at-once]}
  - {name: after, policy: {autoscaler: gen4}}
