# https://github.com/gardener/machine-controller-manager/pull/1118
name: limit-is-lowered
description: An operator lowers autoPreserveFailedMachineMax, and the oldest preserved machine is replaced.
duration: 30m

pools:
  - {name: worker, replicas: 4, healthTimeout: 1m, autoPreserveFailedMachineMax: 2}

steps:
  - {at: 1m, fail-node: worker-1}
  - {at: 6m, fail-node: worker-2}
  - {at: 15m, configure: {pool: worker, autoPreserveFailedMachineMax: 1}}

expect:
  - {name: oldest-goes, at-end: {machine: worker-1, exists: false}}
  - {name: newest-stays, at-end: {machine: worker-2, preserved: true}}
