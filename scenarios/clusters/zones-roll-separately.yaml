# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/docs/operations/machine_deployment.md
name: zones-roll-separately
description: A pool over two zones is two MachineDeployments, which share its surge between them.
duration: 20m

pools:
  - {name: worker, replicas: 4, zones: [a, b], maxSurge: 2}

steps:
  - {at: 1m, rollout: worker}

expect:
  - {name: one-extra-in-each, always: {pool: "*", machines: "<= 3"}}
  - {name: side-by-side, eventually: {machine: "*", phase: Pending, count: 2}}
  - {name: rolls-out, at-end: {machine: "*", template: 2, phase: Running, count: 4}}
