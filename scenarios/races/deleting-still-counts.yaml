# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# manageReplicas goes by the phase, which the provider sets only after the deletion.
# Read from source; not yet confirmed on the real controllers.
name: deleting-still-counts
description: A user deletes a machine and lowers the replicas, and the set removes another as well.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}

steps:
  - {id: slow, at: 59s, pause: {controller: machine, for: 2s}}
  - {at: 60s, delete-machine: worker-2}
  - {at: 60s, scale: {pool: worker, replicas: 2}}

expect:
  - {name: others-stay, at-end: {machine: [worker-1, worker-3], phase: Running}}

cases:
  - {name: plain, skip-steps: [slow]}
  - {name: forced, violates: [others-stay]}
  - {name: hardened, policy: {mcm: hardened}}
