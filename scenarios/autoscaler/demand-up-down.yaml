# https://github.com/gardener/machine-controller-manager/issues/1085
# No fault is needed. The drain runs beside the loop, so its scale-down comes after a later pass's
# scale-up, and both fall into the deployment controller's periodic reading of every node.
name: demand-up-down
description: Demand rises while the autoscaler drains a node and the deployment controller is busy.
duration: 30m
autoscaler:
  flags: {scale-down-unneeded-time: 9m50s}

pools:
  - {name: worker, replicas: 500, min: 1, max: 501, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 499, requests: {cpu: 3}}
  - {name: cache, replicas: 1, requests: {cpu: 1}}

steps:
  - {id: up, at: 10m20s, scale-workload: {name: web, replicas: 501}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-500, exists: false}}
  - {name: demand-is-met, at-end: {workload: web, ready: 501}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, chosen-node-goes, demand-is-met]}
  - {name: after, policy: {mcm: v0.61.3}}
