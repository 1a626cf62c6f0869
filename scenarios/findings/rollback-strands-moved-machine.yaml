# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# A machine that changes sets is labelled update-result, so that its new set does not take it for a
# surplus. syncMachineSets removes that label in the newest set only. After a rollback in between,
# the machine stays in a set of no replicas for good. It needs no fault.
name: rollback-strands-moved-machine
description: An in-place update is reverted just as a machine changes sets, and that machine never goes.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate}

steps:
  - {at: 1m, rollout: worker}
  - {when: {machine: worker-1, set: worker-r2}, rollback: worker}

cases:
  - {name: reverted, violates: [converges]}
  - {name: hardened, policy: {mcm: hardened}}
  - name: smaller # here it takes empty-old-sets
    policy: {mcm: hardened}
    add-steps: [{at: 90s, scale: {pool: worker, replicas: 2}}]
