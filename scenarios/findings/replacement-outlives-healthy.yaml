# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore`. Confirmed on the real controllers: 24 of 24 runs.
# It survives Gardener's defaults.
# Between getNewMachineSet and scaleMachineSet the set replaces the marked machine. If that gap
# lasts until the replacement is Running, the lowered replicas take the oldest machine instead.
name: replacement-outlives-healthy
description: One node is scaled down, and a healthy one is replaced as well.
duration: 10m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 2}

steps:
  - {at: 60s, scale-down: {nodes: [worker-2]}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 59s, lag: {process: mcm, kind: machineset, by: 2m, for: 2s}}]
    violates: [scale-down-removes-chosen]
  - name: gardener
    world: {preset: production}
    add-steps: [{at: 59s, lag: {process: mcm, kind: machineset, by: 2m, for: 2s}}]
    violates: [scale-down-removes-chosen]
