# https://github.com/gardener/autoscaler/issues/350
# Why the provider cordons as well: a new life lifts every hard taint, although the replicas are
# lowered and the machine is listed.
name: restart-cleans-taints
description: After a restart only the provider's cordon keeps pods off a node that is about to go.
duration: 20m
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

steps:
  - {at: 1m, pause: {controller: machinedeployment, for: 2m}}
  - {at: 90s, restart: {process: autoscaler}}
  - {at: 2m10s, scale-workload: {name: web, replicas: 3}}

expect:
  - {name: chosen-node-stays-empty, never: {node: worker-3, pods: "> 0"}}
  - {name: demand-is-met, at-end: {workload: web, ready: 3}}

cases:
  - {name: without-cordon, policy: {switches: {cordon-listed-nodes: off}}, violates: [chosen-node-stays-empty]}
  - {name: with-cordon}
  # With this flag the clean-up lifts the cordon too, and it is Refresh that puts it back.
  - {name: cordon-restored, policy: {flags: {cordon-node-before-terminating: true}}}
