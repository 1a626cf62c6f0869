# https://github.com/gardener/machine-controller-manager/pull/1119
# kubectl uncordon lifts a cordon, but not a taint.
name: preservation-uncordon-mid-drain
description: A user uncordons a Failed, preserved machine's node while it is being drained.
duration: 20m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: when-failed}}
  - {at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}
  - {when: {request: evict}, after: 5s, uncordon: worker-2}
  - {when: {request: evict}, after: 8s, scale-workload: {name: web, replicas: 6}}

expect:
  - {name: ends-empty, at-end: {node: worker-2, pods: 0}}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [ends-empty]}
  - {name: after, policy: {mcm: pr-1119}}
