# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/controller/deployment_inplace.go
name: manual
description: With manual orchestration, only the node that a user selects is updated.
duration: 30m

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate, orchestration: manual, maxSurge: 0, maxUnavailable: 1}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 1m, rollout: worker}
  - {id: select, at: 5m, label: {node: worker-2, selected-for-update: "true"}}

expect:
  - {name: selected-is-updated, at-end: {machine: worker-2, set: worker-r2, phase: Running}}
  - {name: others-wait, always: {machine: [worker-1, worker-3], set: worker-r1, phase: Running}}

cases:
  - {name: selected}
  - {name: none-selected, skip-steps: [select], violates: [selected-is-updated]}
