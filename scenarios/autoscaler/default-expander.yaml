# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.33/cluster-autoscaler/config/flags/flags.go
# Until 1.33 the default expander chose at random among the pools that could take a pod.
# The plain run draws the large one.
name: default-expander
description: A small pod is pending, and a pool of large nodes could take it too.
duration: 10m
autoscaler: {defaults: binary}

pools:
  - {name: small, replicas: 0, max: 1, capacity: {cpu: 2}}
  - {name: large, replicas: 0, max: 1, capacity: {cpu: 64}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 1}}

expect:
  - {name: small-pool-grows, at-end: {pool: small, replicas: 1}}

cases:
  - {name: before, policy: {switches: {least-waste-by-default: off}}, violates: [small-pool-grows]}
  - {name: after}
