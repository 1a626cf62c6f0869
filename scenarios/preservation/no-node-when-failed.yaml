# https://github.com/gardener/machine-controller-manager/pull/1135
# The set takes the Node's NotFound for a reason to delete, unless the expiry time is written first.
name: no-node-when-failed
description: A machine annotated when-failed never gets a node, and fails its creation timeout.
duration: 15m

pools:
  - {name: worker, replicas: 2, creationTimeout: 5m}

steps:
  - {at: 10s, join-fault: {for: 1m}}
  - {at: 30s, scale: {pool: worker, replicas: 3}}
  - {at: 90s, annotate: {machine: worker-3, preserve: when-failed}}

expect:
  - {name: is-kept, at-end: {machine: worker-3, phase: Failed, preserved: true}}

cases:
  - {name: before, policy: {mcm: pr-1119}, violates: [preservation-honoured, is-kept]}
  - {name: after, policy: {mcm: pr-1135}, schedules: 20}
