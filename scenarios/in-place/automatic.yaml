# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/controller/deployment_inplace.go
name: automatic
description: An in-place update drains and updates one node at a time, and replaces no machine.
duration: 30m

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}
workloads:
  - {name: web, replicas: 3, pdb: {minAvailable: 2}}

steps:
  - {at: 1m, rollout: worker}

expect:
  - {name: one-at-a-time, never: {node: "*", unschedulable: true, count: "> 1"}}
  - {name: all-updated, at-end: {machine: "*", set: worker-r2, phase: Running, count: 3}}
  - {name: none-replaced, never: {request: [create, delete], kind: machine}}

cases:
  - {name: in-place}
  - {name: rolling, pools: [{name: worker, strategy: RollingUpdate}], violates: [none-replaced], may-violate: [one-at-a-time]}
