# https://github.com/gardener/gardener/blob/b312835d/extensions/pkg/controller/worker/genericactuator/actuator_reconcile.go
# Hibernation labels every machine force-deletion. Waking gives each pool its minimum, not its earlier size.
name: hibernation
description: A Shoot hibernates past a budget that allows nothing, and wakes at its minimum.
duration: 1h
autoscaler: {}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 3}, pdb: {maxUnavailable: 0}}

steps:
  - {id: sleep, at: 1m, hibernate: true}
  - {id: morning, at: 30m, wake: true}

expect:
  - {name: machines-go, eventually: {pool: worker, machines: 0}, after: sleep, within: 3m}
  - {name: no-eviction, never: {request: evict}}
  - {name: wakes-at-minimum, eventually: {pool: worker, replicas: 1}, after: morning, within: 5s}
  - {name: grows-back, at-end: {workload: web, ready: 3}}
