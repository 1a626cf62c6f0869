# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# reconcileMachineHealth takes an unhealthy machine to Unknown only from Running, and runs no
# timeout in InPlaceUpdateSuccessful. A node that is unhealthy when its update ends stays in that
# phase for good, and is never replaced.
name: updated-machine-never-fails
description: A node comes out of its in-place update unhealthy, and its machine is never declared Failed.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate}

steps:
  - {at: 1m, rollout: worker}

cases:
  - name: afterwards
    add-steps: [{at: 10m, set-condition: {node: worker-1, type: KernelDeadlock, status: "True"}}]
  - name: in-mid-update
    add-steps: [{at: 2m, set-condition: {node: worker-1, type: KernelDeadlock, status: "True"}}]
    violates: [converges]
  - name: hardened
    policy: {mcm: hardened}
    add-steps: [{at: 2m, set-condition: {node: worker-1, type: KernelDeadlock, status: "True"}}]
