# https://github.com/gardener/machine-controller-manager/pull/1092
name: auto-preserved-goes-first
description: A scale-down has to take one of two preserved machines, of which a user asked for one.
duration: 40m
defaults: binary # with both kubelets silent, the watchdog would stop MCM

pools:
  - {name: worker, replicas: 2, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 30s, annotate: {machine: worker-1, preserve: when-failed}}
  - {at: 70s, fail-node: worker-1}
  - {at: 3m, fail-node: worker-2}
  - {at: 30m, scale: {pool: worker, replicas: 1}}

expect:
  - {name: users-choice-stays, at-end: {machine: worker-1, preserved: true}}

cases:
  - {name: before, policy: {switches: {count-preserved-failed: off}}, violates: [users-choice-stays]}
  - {name: after}
