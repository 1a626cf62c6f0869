# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# manageAutoPreservationOfFailedMachines only logs the error, and manageReplicas goes on.
# Read from source; not yet confirmed on the real controllers.
name: auto-preserve-write-fails
description: One request to annotate a Failed machine fails, and the set deletes it instead.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 70s, fail-node: worker-2}
  - {id: fault, at: 10m, api-fault: {actor: machineset, verb: update, kind: machine, error: InternalError}}

expect:
  - {name: is-kept, at-end: {machine: worker-2, preserved: true}}

cases:
  - {name: plain, skip-steps: [fault]}
  - {name: forced, violates: [preservation-honoured, is-kept]}
  - {name: hardened, policy: {mcm: hardened}}
