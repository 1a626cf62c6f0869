# https://github.com/gardener/machine-controller-manager/pull/1087
# Replicas are back at 3 when the controller looks, so v0.61.2 sees no surplus and keeps the node
# that the autoscaler has closed.
name: rapid-scale-down-up
description: The autoscaler removes a node and adds one before the deployment controller looks.
duration: 30m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3, pdb: {minAvailable: 2}}

steps:
  - {at: 59s, pause: {controller: machinedeployment, for: 5s}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {id: up, at: 61s..90s, scale-up: {pool: worker, by: 1}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-2, exists: false}}
  - {name: pool-recovers, eventually: {machine: worker-4, phase: Running}, after: up, within: 10m}
  - {name: web-stays-up, always: {workload: web, ready: ">= 2"}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, chosen-node-goes, pool-recovers]}
  - {name: after, policy: {mcm: v0.61.3}, schedules: 50}
