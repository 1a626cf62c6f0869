# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# computeMachineTriggerDeletionData prunes the name of a Failed machine without marking it. The set
# then auto-preserves that machine, and gives up a healthy one for the lower replicas.
name: named-machine-fails-and-is-kept
description: A machine fails between being named and being marked, and a healthy one goes instead.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, autoPreserveFailedMachineMax: 1, healthTimeout: 2m}

steps:
  - {at: 1m, set-condition: {node: worker-1, type: KernelDeadlock, status: "True"}}
  - {id: down, at: 160s, restart: {process: mcm, down: 30s}}
  - {at: 161s, scale-down: {nodes: [worker-1]}}

cases:
  - {name: plain, skip-steps: [down]}
  - {name: marked-late, violates: [scale-down-removes-chosen]}
  - {name: hardened, policy: {mcm: hardened}}
