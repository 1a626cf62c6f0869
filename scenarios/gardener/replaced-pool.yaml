# https://github.com/gardener/gardener/blob/b312835d/extensions/pkg/controller/worker/genericactuator/actuator_reconcile.go
# An unwanted deployment is deleted only after every wanted one is available.
name: replaced-pool
description: A pool is replaced by another, and stays until its successor is ready.
duration: 30m

pools:
  - {name: old, replicas: 2}
  - {name: new, replicas: 2, absent: true}
workloads:
  - {name: web, replicas: 2, pdb: {maxUnavailable: 1}}

steps:
  - {at: 1m, add-pool: new}
  - {at: 1m, remove-pool: old}

expect:
  - {name: always-served, never: {workload: web, ready: 0}}
  - {name: old-goes, at-end: {pool: old, exists: false}}

cases:
  - {name: plain}
  - name: successor-is-late
    add-steps: [{at: 0s, cloud-fault: {call: create, pool: new, error: Unavailable, for: 10m}}]
    expect:
      - {name: old-waits, never: {machine: "old-*", deleting: true}, within: 11m}
      - {name: old-goes-later, at-end: {pool: old, exists: false}}
