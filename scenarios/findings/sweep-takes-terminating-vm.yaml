# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_safety.go
# Found by `explore`. Confirmed on the real controllers: 20 of 20 runs.
# It survives Gardener's defaults.
# checkMachineClass spares a VM whose Machine lacks the provider ID only if the phase is empty or
# CrashLoopBackOff. A machine that was deleted during its creation is Terminating, so the sweep at
# start-up deletes its VM ahead of the drain.
name: sweep-takes-terminating-vm
description: A machine is deleted while its VM is created, and the provider restarts.
duration: 10m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 1, podsPerNode: 1}
workloads:
  - {name: web, replicas: 2}

steps:
  - {at: 60s, scale-up: {pool: worker, by: 1}}
  - {at: 61s, scale: {pool: worker, replicas: 1}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 70s, restart: {process: provider, down: 80s}}]
    violates: [drained-before-disruption]
  - name: gardener
    world: {preset: production}
    add-steps: [{at: 70s, restart: {process: provider, down: 80s}}]
    violates: [drained-before-disruption]
