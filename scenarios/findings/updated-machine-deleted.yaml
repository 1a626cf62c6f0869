# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore`. Confirmed on the real controllers: 20 of 20 runs.
# It survives Gardener's defaults.
# transferMachinesFromOldToNewMachineSet moves the machine to the new set, then lowers the old set's
# replicas. The old set reads those live but its machines from the cache, so manageReplicas deletes
# the machine that has just been updated.
name: updated-machine-deleted
description: An in-place update succeeds, and its machine is deleted all the same.
duration: 15m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 60s, rollout: worker}

expect:
  - {name: machines-are-kept, never: {machine: "*", deleting: true}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 3m, lag: {process: mcm, kind: machine, by: 200ms, for: 30s}}]
    violates: [machines-are-kept]
