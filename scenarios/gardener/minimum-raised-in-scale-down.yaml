# https://github.com/gardener/gardener/blob/b312835d/extensions/pkg/controller/worker/genericactuator/actuator_reconcile.go
# Found by `explore` and read against the source; not tried on the real controllers. It needs no fault.
# The worker controller finds the pool at its new minimum, and leaves it. The autoscaler keeps the old
# minimum until its pod is replaced, and removes a node. Nothing raises the pool before the next reconcile.
name: minimum-raised-in-scale-down
description: An operator raises a pool's minimum just as the autoscaler removes a node, and the pool ends below it.
duration: 20m
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 3, min: 1, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

expect:
  - {name: minimum-holds, at-end: {pool: worker, replicas: 3}}

cases:
  - name: earlier
    steps: [{at: 30s, configure: {pool: worker, min: 3}}]
  - name: together
    steps:
      - {when: {node: worker-3, taints: has ToBeDeletedByClusterAutoscaler}, configure: {pool: worker, min: 3}}
    violates: [minimum-holds]
