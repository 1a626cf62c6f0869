# https://github.com/gardener/machine-controller-manager/issues/1085
# The autoscaler counts the node that it has closed as one still to come, so on v0.61.2 the new pod
# waits for good.
name: demand-down-up
description: Demand dips and returns while the deployment controller is held up.
duration: 30m
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 3}}

steps:
  - {at: 1m, scale-workload: {name: web, replicas: 2}}
  - {at: 2m, pause: {controller: machinedeployment, for: 90s}}
  - {at: 2m50s, scale-workload: {name: web, replicas: 3}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-3, exists: false}}
  - {name: demand-is-met, at-end: {workload: web, ready: 3}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, chosen-node-goes, demand-is-met]}
  - {name: after, policy: {mcm: v0.61.3}, schedules: 20}
