# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# With two active sets, scale() resizes them only for a RollingUpdate. Their desired-replicas
# annotations stay behind, so every later pass is a scaling event and none continues the update.
name: scaled-in-mid-update
description: A pool is resized while an in-place update has moved some of its machines to the new set.
duration: 40m

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 1m, rollout: worker}

expect:
  - {name: all-updated, at-end: {machine: "*", set: worker-r2, phase: Running, count: 4}}

cases:
  - name: in-mid-update
    add-steps: [{when: {machineset: worker-r2, ready: 1}, after: 30s, scale-up: {pool: worker, by: 1}}]
    violates: [converges, all-updated]
  - name: afterwards
    add-steps: [{when: {machineset: worker-r2, ready: 3}, after: 30s, scale-up: {pool: worker, by: 1}}]
