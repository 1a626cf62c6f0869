# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_util.go
# NewISNewReplicas counts the sets' status, so each pass before the new set reports adds the surge again.
name: rollout-surge-from-status
description: A rolling update with maxSurge 1 starts while the set controller is busy.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 60s, rollout: worker}

expect:
  - {name: four-at-most, never: {machine: "*", deleting: false, count: "> 4"}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 59s, pause: {controller: machineset, for: 2s}}]
    violates: [rollout-within-bounds, four-at-most]
