# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/controller_utils.go
# Preserved machines sort last whatever their priority, so the set takes a healthy one for the count and
# the preserved one for its mark.
name: scale-down-preserved
description: The autoscaler removes a preserved node, and a healthy one goes as well.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {id: preserve, at: 30s, annotate: {machine: worker-2, preserve: now}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}

expect:
  - {name: others-stay, never: {machine: worker-1, deleting: true}}

cases:
  - {name: not-preserved, skip-steps: [preserve], add-steps: [{at: 59s, pause: {controller: machineset, for: 2s}}]}
  - {name: plain} # a tie, which 2 of 20 real runs break the other way
  - name: forced
    add-steps: [{at: 59s, pause: {controller: machineset, for: 2s}}]
    violates: [scale-down-removes-chosen, others-stay]
