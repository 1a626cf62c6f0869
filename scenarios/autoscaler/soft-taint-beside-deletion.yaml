# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/core/static_autoscaler.go
# Older cores renew the soft taints only in a pass that deletes nothing.
name: soft-taint-beside-deletion
description: An empty node gets a pod just before the pass that deletes another.
duration: 10m
world: {preset: bare}
autoscaler: {flags: {scale-down-unneeded-time: 150s, scan-interval: 1m, frequent-loops-enabled: false}}

pools:
  - {name: worker, replicas: 4, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

steps:
  - {at: 205s, scale-workload: {name: web, replicas: 3}}

expect:
  - name: busy-node-loses-taint
    never: {node: worker-3, taints: has DeletionCandidateOfClusterAutoscaler}
    after: 250s

cases:
  - {name: before, policy: {switches: {soft-taint-after-deletion: off}}, violates: [busy-node-loses-taint]}
  - {name: after}
