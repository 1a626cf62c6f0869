# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.35/cluster-autoscaler/core/static_autoscaler.go
# Until 1.35 only ready, schedulable nodes counted against max-nodes-total.
name: cordoned-node-and-limit
description: A cordoned node lets the cluster grow beyond max-nodes-total.
duration: 10m
autoscaler: {flags: {max-nodes-total: 4}}

pools:
  - {name: worker, replicas: 2, min: 2, max: 9, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 9, requests: {cpu: 3}}

steps:
  - {at: 1s, cordon: worker-2}

expect:
  - {name: stops-at-limit, at-end: {pool: worker, replicas: 4}}

cases:
  - {name: before, policy: {autoscaler: gen3}, violates: [stops-at-limit]}
  - {name: after, policy: {autoscaler: gen4}}
