# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# scale shares a fall of replicas out among the sets by their sizes, and does not ask which machines
# are available. So the old set loses Running machines while the newest keeps Pending ones. It needs
# no fault.
name: scale-down-in-rollout-takes-running
description: A pool grows and shrinks again in a rollout, and falls below its maxUnavailable.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}

steps:
  - {id: rollout, at: 1m, rollout: worker}
  - {at: 3m, scale: {pool: worker, replicas: 5}}
  - {at: 4m, scale: {pool: worker, replicas: 3}}

cases:
  - {name: plain, skip-steps: [rollout]}
  - {name: in-mid-rollout, violates: [rollout-within-bounds]}
  - {name: hardened, policy: {mcm: hardened}}
