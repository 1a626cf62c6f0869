# https://github.com/gardener/machine-controller-manager/pull/1119
# That change took the uncordon out of preservation. An in-place update still ends with one.
name: in-place-user-cordon
description: A node that a user has cordoned is updated in place.
duration: 20m

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}
workloads:
  - {name: web, replicas: 2}

steps:
  - {at: 30s, cordon: worker-2}
  - {at: 1m, rollout: worker}

expect:
  - {name: is-updated, at-end: {machine: worker-2, set: worker-r2}}
  - {name: stays-cordoned, at-end: {node: worker-2, unschedulable: true}}

cases:
  - {name: v0.62.1, policy: {mcm: v0.62.1}, violates: [user-cordon-kept, stays-cordoned]}
  - {name: pr-1119, policy: {mcm: pr-1119}, violates: [user-cordon-kept, stays-cordoned]}
