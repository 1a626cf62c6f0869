# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# rolloutInPlace labels the old sets scale-up-disabled, and nothing ever removes that label. After a
# rollback such a set is the newest again, and manageReplicas creates no machine for it, neither for
# a scale-up nor as a replacement. It needs no fault.
name: reverted-set-never-grows
description: An in-place update is reverted, and the pool never gets another machine.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 1m, rollout: worker}
  - {id: rollback, at: 2m, rollback: worker}
  - {at: 10m, scale-up: {pool: worker, by: 1}}

cases:
  - {name: plain, skip-steps: [rollback]}
  - {name: reverted, violates: [converges]}
  - {name: hardened, policy: {mcm: hardened}}
