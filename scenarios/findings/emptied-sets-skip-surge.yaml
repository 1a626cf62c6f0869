# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# Without surge, a rollout may lower the old set to nothing before the new one wants any machine.
# isScalingEvent is true when no set is active, and scale then gives the newest the pool's whole
# size. Only the order of two requests keeps the pool within its bounds.
name: emptied-sets-skip-surge
description: A pool without surge gets its new machine although the deletion of the old one has failed.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1, maxSurge: 0, maxUnavailable: 1}

steps:
  - {id: fault, at: 1m, api-fault: {verb: delete, kind: machine, times: 1}}
  - {at: 1m, rollout: worker}

cases:
  - {name: no-fault, skip-steps: [fault]}
  - {name: deletion-fails, violates: [rollout-within-bounds]}
  - {name: other-fixes, policy: {mcm: hardened, switches: {await-emptied-sets: off}}, violates: [rollout-within-bounds]}
  - {name: hardened, policy: {mcm: hardened}}
