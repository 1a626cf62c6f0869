# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/drain/drain.go
# The drain lists pods once, from the cache.
name: drain-misses-pod
description: Pods are bound ten seconds before the autoscaler removes their node.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 0}

steps:
  - {at: 50s, scale-workload: {name: web, replicas: 3}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}

expect:
  - {name: pod-is-evicted, eventually: {request: evict, result: OK}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 49s, lag: {process: provider, kind: pod, by: 30s, for: 2s}}]
    violates: [drained-before-disruption, pod-is-evicted]
