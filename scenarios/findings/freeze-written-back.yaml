# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# labelMachineSets patches in all labels of its cached copy, in every pass. unfreezeMachineSet writes
# the status first, which starts a pass whose copy still has the freeze label, so that comes
# back. It needs no fault.
name: freeze-written-back
description: A set that froze in a scale-down is thawed every minute, and an in-place update freezes it again.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}
workloads:
  - {name: web, replicas: 2, pdb: {maxUnavailable: 1}} # holds the update up

steps:
  - {at: 1m, scale: {pool: worker, replicas: 1}}
  - {id: update, at: 1m, rollout: worker}

cases:
  - {name: plain, skip-steps: [update]}
  - {name: updating, violates: [no-write-loop]}
  - {name: hardened, policy: {mcm: hardened}}
