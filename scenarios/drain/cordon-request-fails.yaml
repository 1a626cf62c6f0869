# https://github.com/gardener/machine-controller-manager/pull/1119
# Before the fix, an error from reading the node counted as "nothing to cordon".
name: cordon-request-fails
description: The read before a drain's cordon fails, and the evicted pod's replacement lands on the same node.
duration: 10m

pools:
  - {name: worker, replicas: 1}
workloads:
  - {name: web, replicas: 1}

steps:
  - {at: 1m, delete-machine: worker-1}
  - when: {request: update-status, actor: termination, kind: node}
    api-fault: {actor: termination, verb: get, kind: node, error: InternalError, times: 1}

expect:
  - {name: is-cordoned, eventually: {node: worker-1, unschedulable: true}}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [drained-before-disruption, is-cordoned]}
  - {name: after, policy: {mcm: pr-1119}}
