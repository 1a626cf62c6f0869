# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# The set never consults its expectations, so it creates again from a cache that lacks its last creation.
name: create-twice
description: The autoscaler adds one machine, and the set creates two.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 60s, scale-up: {pool: worker, by: 1}}

expect:
  - {name: one-is-created, at-end: {request: create, kind: machine, count: 1}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 59s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}]
    violates: [no-wasted-machine, one-is-created]
