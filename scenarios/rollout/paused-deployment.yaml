# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/docs/operations/machine_deployment.md
name: paused-deployment
description: A paused deployment takes a new template without rolling it out, but still scales.
duration: 40m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 30s, pause-rollout: worker}
  - {at: 1m, rollout: worker}
  - {at: 2m, scale: {pool: worker, replicas: 4}}

expect:
  - {name: scales-old-set, eventually: {machineset: worker-r1, ready: 4}, within: 5m}
  - {name: rolls-out, at-end: {machine: "*", template: 2, phase: Running, count: 4}}

cases:
  - {name: left-paused, violates: [rolls-out]}
  - {name: resumed, add-steps: [{at: 10m, resume-rollout: worker}]}
