# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/controller/deployment.go
name: deleting-a-pool
description: Deleting a pool drains its nodes, and its finalizer holds it until its machines are gone.
duration: 20m

pools:
  - {name: old, replicas: 2}
  - {name: new, replicas: 2}
workloads:
  - {name: web, replicas: 4, pdb: {maxUnavailable: 1}}

steps:
  - {at: 1m, delete-pool: old}

expect:
  - {name: web-stays-up, always: {workload: web, ready: ">= 3"}}
  - {name: pool-goes-last, never: {machine: "old-*", exists: true, pool.exists: false}}
  - {name: pool-goes, at-end: {pool: old, exists: false}}
  - {name: vms-go, at-end: {vm: "old-*", exists: false}}
