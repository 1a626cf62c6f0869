# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# inPlaceUpdate takes a selected machine out of Failed. Its second failure is still one replacement.
name: same-machine-fails-twice
description: A dead node's machine is declared Failed, is updated in place all the same, and fails again.
duration: 35m
policy: {mcm: hardened}

pools:
  - name: worker
    replicas: 1
    strategy: InPlaceUpdate
    maxSurge: 0
    maxUnavailable: 1
    healthTimeout: 2m
    autoPreserveFailedMachineMax: 1
    preserveTimeout: 10m
workloads:
  - {name: web, replicas: 1}

steps:
  - {at: 1m, rollout: worker}
  - {at: 1m, fail-node: worker-1}

expect:
  - {name: fails-first, eventually: {machine: worker-1, phase: Failed}, within: 5m}
  - {name: update-fails, eventually: {machine: worker-1, phase: InPlaceUpdateFailed}}
  - {name: fails-again, at-end: {machine: worker-1, phase: Failed}}
