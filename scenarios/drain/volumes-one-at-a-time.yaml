# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/util/provider/drain/drain.go
name: volumes-one-at-a-time
description: Pods with volumes are evicted one at a time, each after the last one's volume has moved.
duration: 15m

pools:
  - {name: worker, replicas: 1}
workloads:
  - {name: db, replicas: 3, volume: true}

steps:
  - {at: 30s, scale: {pool: worker, replicas: 2}}
  - {at: 3m, delete-machine: worker-1}

expect:
  - {name: one-at-a-time, never: {pod: "*", deleting: true, count: "> 1"}}
  - {name: all-moved, at-end: {workload: db, ready: 3}}

cases:
  - {name: with-volumes}
  - {name: without, workloads: [{name: db, volume: false}], violates: [one-at-a-time]}
