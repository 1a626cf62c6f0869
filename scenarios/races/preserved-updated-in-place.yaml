# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Seen on the real controllers. It needs no fault.
# selectNumOfMachineForUpdate takes any candidate, and updateMachineStatusAndNodeCondition writes a status
# without the expiry. The machine then stays InPlaceUpdateSuccessful, with its bad condition.
name: preserved-updated-in-place
description: A Failed machine that is kept for diagnosis is updated in place, and loses its expiry.
duration: 15m
policy: {mcm: pr-1135}
world: {preset: bare}

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, healthTimeout: 1s, maxUnavailable: 2}

steps:
  - {at: 5s, annotate: {machine: worker-2, preserve: when-failed}}
  - {at: 6s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}
  - {at: 60s, rollout: worker}

expect:
  - {name: stays-preserved, at-end: {machine: worker-2, preserved: true}}

violates: [converges, no-stranded-cordon, preservation-honoured, stays-preserved]
