# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# rolloutInPlace taints every old node, and only syncMachineSets lifts that, from a node that has
# been updated. Unlike rolloutRolling it never calls removeTaintNodesBackingMachineSet. It needs no fault.
name: in-place-rollback-keeps-taint
description: An in-place update is reverted, and the nodes that it had not reached keep its soft taint.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 2m, rollout: worker}
  - {id: rollback, at: 3m, rollback: worker}

cases:
  - {name: plain, skip-steps: [rollback]}
  - {name: reverted, violates: [no-leftover-mark]}
  - {name: hardened, policy: {mcm: hardened}}
