# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# With maxUnavailable 0, an in-place update lives on the surge that its newest set is created with.
# When an old machine goes, syncMachineSets lowers the old set, and reconcileNewMachineSetInPlace
# refills only up to the replicas. No node is ever selected again. It needs no fault.
name: in-place-loses-its-surge
description: A machine is deleted during an in-place update with surge, and the update stops for good.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate, maxSurge: 1, maxUnavailable: 0}

steps:
  - {at: 1m, rollout: worker}
  - {id: deletion, at: 70s, delete-machine: worker-3}

cases:
  - {name: plain, skip-steps: [deletion]}
  - {name: one-goes, violates: [converges]}
  - {name: hardened, policy: {mcm: hardened}}
