# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# Found by `explore`. Confirmed on the real controllers: 24 of 24 runs.
# It survives Gardener's defaults.
# reconcileClusterMachineSet reads the set live but its machines from the cache. It sees the lowered
# replicas before the second victim's priority, so manageReplicas takes a healthy machine. The
# autoscaler removes empty nodes with one update each, so its updates do come this close together.
name: batch-scale-down-takes-another
description: The autoscaler removes two nodes 50 ms apart, and a third goes with them.
duration: 10m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 4}

steps:
  - {at: 60s, scale-down: {nodes: [worker-3]}}
  - {id: second, at: 60.05s, scale-down: {nodes: [worker-4]}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 59s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}]
    violates: [scale-down-removes-chosen]
  - name: gardener
    world: {preset: production}
    skip-steps: [second]
    add-steps:
      - {at: 59s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}
      - {at: 60.15s, scale-down: {nodes: [worker-4]}}
    violates: [scale-down-removes-chosen]
