# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# getNewMachineSet sizes a new set by the sets in the cache. If that lacks the one that the last
# pass created, both get the whole surge.
name: second-set-spends-surge-again
description: Two changes of the template come 100 ms apart, and each new set makes a machine.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1}

steps:
  - {id: lag, at: 1m, lag: {process: mcm, kind: machineset, by: 200ms, for: 2s}}
  - {at: 60.2s, rollout: worker}
  - {at: 60.3s, rollout: worker}

cases:
  - {name: late-cache, violates: [rollout-within-bounds]}
  - {name: other-fixes, policy: {mcm: hardened, switches: {surge-sees-new-sets: off}}, violates: [rollout-within-bounds]}
  - {name: hardened, policy: {mcm: hardened}}
