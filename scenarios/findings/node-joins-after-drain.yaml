# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Found by `explore`. Confirmed on the real controllers: 15 of 20 runs.
# It survives Gardener's defaults.
# drainNode succeeds when there is no Node yet, and deleteVM follows a retry period later without
# looking again. A node that registers in between is open and takes pods. It needs no fault.
name: node-joins-after-drain
description: A scale-up is taken back 11 seconds before its node joins.
duration: 10m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 1, podsPerNode: 1}
workloads:
  - {name: web, replicas: 2}

steps:
  - {at: 60s, scale-up: {pool: worker, by: 1}}

cases:
  - {name: after-joining, add-steps: [{at: 150s, scale: {pool: worker, replicas: 1}}]}
  - name: before-joining
    add-steps: [{at: 129s, scale: {pool: worker, replicas: 1}}]
    violates: [drained-before-disruption]
  - name: gardener # the pod lands once the critical-components taint is lifted
    world: {preset: production}
    add-steps: [{at: 118s, scale: {pool: worker, replicas: 1}}]
    violates: [drained-before-disruption]
