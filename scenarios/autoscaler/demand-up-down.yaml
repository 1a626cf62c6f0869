# https://github.com/gardener/machine-controller-manager/issues/1085
# The drain runs beside the loop, so its scale-down comes after a later pass's scale-up.
name: demand-up-down
description: Demand rises while the autoscaler drains a node and the deployment controller is held up.
duration: 30m
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 4, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}
  - {name: cache, replicas: 1, requests: {cpu: 1}}

steps:
  - {at: 1m, pause: {controller: machinedeployment, for: 1m}}
  - {at: 1m12s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-3, exists: false}}
  - {name: demand-is-met, at-end: {workload: web, ready: 4}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, chosen-node-goes, demand-is-met]}
  - {name: after, policy: {mcm: v0.61.3}, schedules: 20}
