# https://github.com/gardener/machine-controller-manager/pull/1087
# The two changes cancel out, so v0.61.2 neither adds a machine nor removes the chosen one.
name: rapid-scale-up-down
description: The autoscaler adds a node and removes another before the deployment controller looks.
duration: 30m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 59s, pause: {controller: machinedeployment, for: 5s}}
  - {at: 60s, scale-up: {pool: worker, by: 1}}
  - {at: 61s, scale-down: {nodes: [worker-2]}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-2, exists: false}}
  - {name: three-open-nodes, at-end: {node: "*", unschedulable: false, count: 3}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, chosen-node-goes, three-open-nodes]}
  - {name: after, policy: {mcm: v0.61.3}, schedules: 20}
