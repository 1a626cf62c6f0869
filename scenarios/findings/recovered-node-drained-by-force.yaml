# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# drainNode forces the drain if the Machine's copy of Ready has not been true for 5 minutes. But
# reconcileMachineHealth no longer updates that copy once the machine is being deleted, so a node
# that has long been Ready again loses its pods against their budget.
name: recovered-node-drained-by-force
description: A machine is deleted while its node reboots, and a later drain attempt ignores the budget.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2}
workloads:
  - {name: web, replicas: 2, pdb: {minAvailable: 2}}

steps:
  - {id: reboot, at: 1m, reboot-node: worker-2}
  - {at: 2m50s, delete-machine: worker-2}

cases:
  - {name: plain, skip-steps: [reboot]}
  - {name: rebooting, violates: [budget-respected]}
  - {name: hardened, policy: {mcm: hardened}}
