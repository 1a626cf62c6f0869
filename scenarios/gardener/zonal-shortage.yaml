# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_rolling.go
# Each zone is a deployment of its own. With maxUnavailable 0, one that gets no VM gives up none. Raising
# maxUnavailable lets its old machines go, and the pods that are tied to the zone then have no node.
name: zonal-shortage
description: One zone is out of capacity in mid-rollout, and an operator raises maxUnavailable.
duration: 3h

pools:
  - {name: worker, zones: [a, b], replicas: 2, maxSurge: 2, maxUnavailable: 0}
workloads:
  - {name: db, replicas: 1, nodeSelector: {topology.kubernetes.io/zone: b}}

steps:
  - {at: 1m, cloud-fault: {call: create, zone: b, error: ResourceExhausted, for: 2h}}
  - {at: 2m, rollout: worker}
  - {id: relief, at: 1h, configure: {pool: worker, maxUnavailable: 2}}

expect:
  - {name: other-zone-finishes, eventually: {pool: worker-z1, updated: 1, machines: 1}, after: 3m, within: 15m}
  - {name: db-has-a-node, never: {workload: db, pending: 1}, for: 5m}
  - {name: finishes, at-end: {pool: worker, updated: 1, machines: 1}}

cases:
  - {name: waiting, skip-steps: [relief]}
  - {name: raised, violates: [db-has-a-node]}
