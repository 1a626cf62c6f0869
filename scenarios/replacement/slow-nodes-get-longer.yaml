# https://github.com/gardener/machine-controller-manager/pull/1104
name: slow-nodes-get-longer
description: Nodes take longer to join than the creation timeout allows, and an annotation extends it.
duration: 15m
world: {nodeJoinTime: 7m}

pools:
  - {name: worker, replicas: 1, creationTimeout: 5m}

steps:
  - {at: 10s, annotate: {pool: worker, node.machine.sapcloud.io/effective-creation-timeout: 10m}}
  - {at: 30s, scale: {pool: worker, replicas: 2}}

expect:
  - {name: joins, eventually: {machine: worker-2, phase: Running}}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [joins, converges]}
  - {name: after, policy: {mcm: pr-1119}}
