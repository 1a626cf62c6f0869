# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# Found by `explore`. Confirmed on the real controllers: 20 of 20 runs, in each of the two cases.
# It survives Gardener's defaults.
# manageAutoPreservationOfFailedMachines passes over a machine whose annotation it could not write,
# and manageReplicas deletes that machine in the same pass.
name: auto-preserve-write-fails
description: One request fails, and a machine that was to be auto-preserved is deleted.
duration: 20m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 2, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 70s, fail-node: worker-2}

cases:
  - {name: plain}
  - name: request-fails
    schedule: [{fail: before, actor: machineset, verb: update, kind: machine, name: worker-2}]
    violates: [preservation-honoured]
  - name: answer-lost
    schedule: [{fail: after, actor: machineset, verb: update, kind: machine, name: worker-2}]
    violates: [preservation-honoured]
  - name: gardener
    world: {preset: production}
    schedule: [{fail: before, actor: machineset, verb: update, kind: machine, name: worker-2}]
    violates: [preservation-honoured]
