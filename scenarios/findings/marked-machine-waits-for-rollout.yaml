# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# getNewMachineSet hands the scaler time to the newest set only, and there is no scaling event
# before that set exists. So a machine that was marked as the template changed stays closed in its
# old set until the rollout reaches it.
name: marked-machine-waits-for-rollout
description: A scale-down meets the start of a rollout that then stalls, and its node stays closed.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 50s, join-fault: {for: 1m}}
  - {at: 1m, scale-down: {nodes: [worker-1]}}
  - {at: 60.1s, scale-up: {pool: worker, by: 1}}

cases:
  - {name: apart, add-steps: [{at: 5m, rollout: worker}], may-violate: [no-wasted-machine]}
  - {name: together, add-steps: [{at: 1m, rollout: worker}], violates: [no-stranded-cordon]}
  - {name: hardened, policy: {mcm: hardened}, add-steps: [{at: 1m, rollout: worker}]}
