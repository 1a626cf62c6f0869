# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_rolling.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# cleanupUnhealthyReplicas lowers an old set for a machine that is not available, and takes it that
# this one goes. But the set sorts a preserved machine last, as it does one of a higher priority,
# and deletes a Running one.
name: rollout-keeps-unhealthy-preserved
description: A preserved machine's node is down in a rollout, and a Running machine goes in its place.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}

steps:
  - {id: preserve, at: 1m, annotate: {machine: worker-3, preserve: now}}
  - {at: 2m, fail-node: worker-3}
  - {at: 2m, rollout: worker}

cases:
  - {name: plain, skip-steps: [preserve]}
  - {name: preserved, violates: [rollout-within-bounds]}
  - {name: hardened, policy: {mcm: hardened}}
