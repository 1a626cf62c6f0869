# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# reconcileClusterMachine calls triggerCreationFlow for any machine without a provider ID, even a Failed
# one that is only there because it is preserved. checkMachineClass does not expect a creation in
# that phase, and deletes the new VM as an orphan. A machine that has had a VM never gets another.
name: preserved-machine-gets-vm
description: A machine that failed to be created is preserved, gets a VM after all, and loses it to the sweep.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1, creationTimeout: 5m, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 1m, cloud-fault: {call: status, error: DeadlineExceeded, for: 15m}}
  - {at: 6m47s, scale-up: {pool: worker, by: 2}}

expect:
  - {name: no-vm-is-swept, never: {actor: orphans, request: cloud-delete}}

cases:
  - {name: preserved, violates: [no-vm-is-swept, preservation-honoured]}
  - {name: expiry-kept, policy: {switches: {keep-expiry: on}}, violates: [no-vm-is-swept, preservation-honoured]}
  - {name: hardened, policy: {mcm: hardened}}
