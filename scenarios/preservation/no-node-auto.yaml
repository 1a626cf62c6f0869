# https://github.com/gardener/machine-controller-manager/pull/1135
name: no-node-auto
description: A machine that never gets a node is auto-preserved, and deleted in the same pass.
duration: 15m

pools:
  - {name: worker, replicas: 2, creationTimeout: 5m, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 10s, join-fault: {for: 1m}}
  - {at: 30s, scale: {pool: worker, replicas: 3}}

expect:
  - {name: is-kept, at-end: {machine: worker-3, preserve: auto-preserved, preserved: true}}

cases:
  - {name: before, policy: {mcm: pr-1119}, violates: [preservation-honoured, is-kept]}
  - {name: after, policy: {mcm: pr-1135}}
