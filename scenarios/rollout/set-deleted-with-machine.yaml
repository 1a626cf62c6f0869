# https://kubernetes.io/docs/concepts/architecture/garbage-collection/
# A deleted set drops its finalizer once its cache shows no machine. The garbage collector, which
# the bare world lacks, then deletes any that the cache had missed.
name: set-deleted-with-machine
description: A rollout is reverted, and its set is deleted before MCM has seen that set's machine.
duration: 15m
policy: {defaults: gardener, switches: {confirm-machines: on}}

pools:
  - {name: worker, replicas: 3, maxSurge: 1, maxUnavailable: 0}

steps:
  - {at: 59s, lag: {process: mcm, kind: machine, by: 40s, for: 5s}}
  - {at: 1m, rollout: worker}
  - {at: 90s, rollback: {pool: worker}}

expect:
  - {name: outlives-its-set, eventually: {machine: worker-4, deleting: false, machineset.exists: false}}
  - {name: is-collected, at-end: {pool: worker, machines: 3}}

cases:
  - {name: production}
  - {name: bare, world: {preset: bare}, violates: [is-collected, converges]}
