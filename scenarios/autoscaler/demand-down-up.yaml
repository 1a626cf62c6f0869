# https://github.com/gardener/machine-controller-manager/issues/1085
# No fault is needed. Every ten minutes the deployment controller reads each node, one after another, and
# both of the autoscaler's writes fall into that pass. The autoscaler then counts the node that it has
# closed as one still to come, so on v0.61.2 the new pod waits for good.
name: demand-down-up
description: Demand dips and returns while the deployment controller is busy with a large pool.
duration: 30m
world: {apiLatency: 50ms}
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 500, min: 1, max: 510, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 500, requests: {cpu: 3}}

steps:
  - {id: down, at: 8m55s, scale-workload: {name: web, replicas: 499}}
  - {id: up, at: 10m35s, scale-workload: {name: web, replicas: 500}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-500, exists: false}}
  - {name: demand-is-met, at-end: {workload: web, ready: 500}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, no-starved-pod, chosen-node-goes, demand-is-met]}
  - {name: after, policy: {mcm: v0.61.3}}
