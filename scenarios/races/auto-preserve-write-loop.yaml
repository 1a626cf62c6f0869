# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# Seen on the real controllers: 248 writes in 55 s, with no end in sight. It needs no fault.
# manageAutoPreservationOfFailedMachines annotates the Machine, and updatePreserveAnnotationOnMachine
# removes that because the Node has a value of its own.
name: auto-preserve-write-loop
description: The set and the provider undo each other's annotation on a Failed machine without end.
duration: 4m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 1, healthTimeout: 1m, autoPreserveFailedMachineMax: 1}

steps:
  - {id: node-value, at: 30s, annotate: {node: worker-1, preserve: when-failed}}
  - {at: 60s, set-condition: {node: worker-1, type: KernelDeadlock, status: "True"}}

cases:
  - {name: node-says-nothing, skip-steps: [node-value]}
  - {name: node-says-when-failed, violates: [no-write-loop]}
