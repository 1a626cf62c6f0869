# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# findEffectivePreserveValue fails on the missing Node, so all depends on whether the expiry time is
# written before the set looks. In the plain order it is not.
name: preserve-no-node
description: A machine annotated when-failed never gets a node, and races its own preservation.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2, creationTimeout: 5m}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 10s, join-fault: {for: 1m}}
  - {at: 30s, scale: {pool: worker, replicas: 3}}
  - {at: 90s, annotate: {machine: worker-3, preserve: when-failed}}

expect:
  - {name: is-kept, at-end: {machine: worker-3, preserved: true}}

cases:
  - name: set-first
    add-steps: [{at: 5m, lag: {process: provider, kind: machine, by: 2s, for: 2m}}]
    violates: [preservation-honoured, is-kept]
  - name: expiry-first
    add-steps: [{at: 5m, pause: {controller: machineset, for: 2m}}]
