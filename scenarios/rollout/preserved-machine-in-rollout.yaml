# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/docs/usage/machine-preservation.md
# A preserved machine is its set's last victim, but a rollout takes it in the end.
name: preserved-machine-in-rollout
description: A rollout starts while the pool has a Failed, preserved machine.
duration: 40m

pools:
  - {name: worker, replicas: 3, maxSurge: 1, maxUnavailable: 0}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: when-failed}}
  - {at: 70s, fail-node: worker-2}
  - {at: 20m, rollout: worker}

expect:
  - {name: two-keep-running, always: {pool: worker, running: ">= 2"}}
  - {name: goes-last, eventually: {machine: worker-2, preserved: true, machineset.machines: 1}}
  - {name: rolls-out, at-end: {machine: "*", template: 2, phase: Running, count: 3}}
