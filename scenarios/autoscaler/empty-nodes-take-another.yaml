# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# batch-scale-down-takes-another in the closed loop. Confirmed on the real controllers: a busy node
# went in 8 of 60 runs, with no fault. Without the cordon flag the provider's own cordon lets its cache
# catch up, so its updates land 20 ms apart. With the flag, they conflict and wait, and it happened
# in none of 150 runs.
name: empty-nodes-take-another
description: The autoscaler removes three empty nodes, and a tie decides whether a busy one goes too.
duration: 6m
policy: {mcm: pr-1119, autoscaler: gen3}
world: {preset: bare}
autoscaler:
  flags: {cordon-node-before-terminating: false, scale-down-unneeded-time: 2m}

pools:
  - {name: worker, replicas: 5, min: 1, max: 5, capacity: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 2500m, memory: 1Gi}}

expect:
  - {name: empty-nodes-go, eventually: {pool: worker, replicas: 2}}

cases:
  - {name: plain}
  - name: tie
    schedule: &tie [{pick: other, actor: autoscaler, verb: update, kind: node, name: worker-3, occurrence: 3}]
    violates: [scale-down-removes-chosen]
  - {name: fixed, policy: {switches: {await-listed-deletions: on}}, schedule: *tie}
