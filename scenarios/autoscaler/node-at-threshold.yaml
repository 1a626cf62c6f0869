# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.35/cluster-autoscaler/core/scaledown/eligibility/eligibility.go
# Until 1.35 a candidate had to be strictly below the utilisation threshold.
name: node-at-threshold
description: Two nodes are exactly half used, and one could hold both pods.
duration: 5m
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 2, min: 1, max: 2, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 2}}

expect:
  - {name: one-node-goes, at-end: {pool: worker, replicas: 1}}

cases:
  - {name: before, policy: {autoscaler: gen3}, violates: [one-node-goes]}
  - {name: after, policy: {autoscaler: gen4}}
