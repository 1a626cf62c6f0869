# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/drain/drain.go
# Seen on the real controllers. It needs no fault.
# When the evictions are used up, evictPodsWithPv is to delete the pods. The drain's deadline has passed
# by then, so that round counts its first pod as done without touching it.
name: drain-leaves-last-pod
description: A budget holds a pod with a volume until the drain times out, and the VM goes with the pod on it.
duration: 12m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 2, drainTimeout: 3m}
workloads:
  - {name: db, replicas: 2, volume: true, startupTime: 1h, pdb: {maxUnavailable: 1}}

steps:
  - {at: 30s, scale-workload: {name: db, replicas: 3}}
  - {at: 60s, delete-machine: worker-2}

expect:
  - {name: pod-is-deleted, eventually: {request: delete, actor: termination, kind: pod}}

violates: [pod-is-deleted]
