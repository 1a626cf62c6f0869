# https://github.com/gardener/machine-controller-manager/pull/1119
name: deletion-user-cordon
description: A node that a user has cordoned is drained for deletion, and stays closed to the end.
duration: 20m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {id: cordon, at: 30s, cordon: worker-2}
  - {at: 11m, delete-machine: worker-2}

expect:
  - {name: stays-the-users, never: {node: worker-2, cordoned-by: "!= user"}, after: 31s}
  - {name: pod-is-evicted, eventually: {request: evict, result: OK}}

cases:
  - {name: v0.62.0, policy: {mcm: v0.62.0}, violates: [user-cordon-kept, stays-the-users]}
  - {name: pr-1119, policy: {mcm: pr-1119}}
