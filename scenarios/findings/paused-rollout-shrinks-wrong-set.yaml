# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# The autoscaler's provider takes a paused rollout for finished, and scales down. scale then takes
# the replica from the largest set, whichever holds the named machine. That set deletes a healthy
# machine, and the named one stays closed. It needs no fault.
name: paused-rollout-shrinks-wrong-set
description: The autoscaler scales down in a paused rollout, and a machine that it did not name goes.
duration: 20m
policy: {mcm: pr-1119, autoscaler: gen4}
autoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 2m}}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m}}

steps:
  - {at: 2m, rollout: worker}
  - {id: pause, at: 4m, pause-rollout: worker}
  - {at: 6m, rollback: worker}

cases:
  - {name: running, skip-steps: [pause]}
  - {name: paused, violates: [scale-down-removes-chosen, no-stranded-cordon]}
  - {name: hardened, policy: {mcm: hardened, autoscaler: hardened}}
