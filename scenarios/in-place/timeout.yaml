# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/util/provider/machinecontroller/machine_util.go
name: timeout
description: A node's agent never reports, so its update times out, and the rollout waits for an operator.
duration: 1h

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1, inPlaceUpdateTimeout: 10m}

steps:
  - {at: 30s, in-place-fault: {for: 2m, result: none}}
  - {id: rollout, at: 1m, rollout: worker}

expect:
  - {name: not-too-early, never: {machine: "*", phase: InPlaceUpdateFailed}, after: rollout, within: 10m}
  - {name: times-out, eventually: {machine: "*", phase: InPlaceUpdateFailed}, after: rollout, within: 12m}
  - {name: pool-recovers, at-end: {machine: "*", set: worker-r2, phase: Running, count: 2}}

cases:
  - {name: left-alone, violates: [converges, pool-recovers]}
  - {name: machine-deleted, add-steps: [{when: {machine: "*", phase: InPlaceUpdateFailed}, after: 5m, delete-machine: $name}]}
