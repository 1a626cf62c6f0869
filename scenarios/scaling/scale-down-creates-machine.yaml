# https://github.com/gardener/machine-controller-manager/issues/1068
# The set sees the mark before its own lower count, so it deletes the machine and replaces it.
name: scale-down-creates-machine
description: A scale-down creates a machine and deletes it at once.
duration: 10m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 59s, lag: {process: mcm, kind: machineset, by: 200ms, for: 2s}}
  - {at: 60s, scale-down: {nodes: [worker-1]}}

expect:
  - {name: chosen-machine-goes, at-end: {machine: worker-1, exists: false}}
  - {name: nothing-is-created, never: {request: create, kind: machine}}

cases:
  - {name: before, policy: {mcm: v0.61.0}, violates: [no-wasted-machine, nothing-is-created]}
  - {name: after, policy: {mcm: v0.61.2}}
