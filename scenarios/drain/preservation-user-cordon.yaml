# https://github.com/gardener/machine-controller-manager/pull/1119
name: preservation-user-cordon
description: A user cordons a Failed, preserved machine's node after its drain, and the node recovers.
duration: 20m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: when-failed}}
  - {at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}
  - {when: {node: worker-2, pods: 0}, after: 1m, cordon: worker-2}
  - {when: {node: worker-2, pods: 0}, after: 2m, set-condition: {node: worker-2, type: KernelDeadlock, status: "False"}}

expect:
  - {name: stays-cordoned, at-end: {node: worker-2, unschedulable: true, taints: ""}}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [user-cordon-kept, stays-cordoned]}
  - {name: after, policy: {mcm: pr-1119}}
