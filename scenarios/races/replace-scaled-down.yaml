# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# The set gets the scaler time in one write and its lower count in a later one. In between it deletes
# the marked machine and replaces it.
name: replace-scaled-down
description: The autoscaler removes one node, and the set replaces it before it shrinks.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 60s, scale-down: {nodes: [worker-2]}}

expect:
  - {name: nothing-is-created, never: {request: create, kind: machine}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 59s, lag: {process: mcm, kind: machineset, by: 200ms, for: 2s}}]
    violates: [no-wasted-machine, nothing-is-created]
