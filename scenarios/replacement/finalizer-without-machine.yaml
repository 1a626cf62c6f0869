# https://github.com/gardener/machine-controller-manager/pull/1065
name: finalizer-without-machine
description: A Node outlives its Machine, and MCM puts its finalizer back on it.
duration: 10m
world: {cloudControllerManager: false}

pools:
  - {name: worker, replicas: 1}

steps:
  - {at: 10s, scale: {pool: worker, replicas: 2}}
  - {at: 2m, api-fault: {actor: termination, verb: delete, kind: node, error: NotFound}}
  - {at: 2m, delete-machine: worker-2}

expect:
  - {name: is-left-alone, at-end: {node: worker-2, exists: true, finalizer: false}}

cases:
  - {name: before, policy: {mcm: v0.61.0}, violates: [is-left-alone, no-leak]}
  - {name: after, policy: {mcm: v0.61.2}, violates: [no-leak]}
