# https://github.com/gardener/autoscaler/pull/438
# The provider passes over the deleting machine and calls that an error, which undoes the taint and
# the cordon.
name: deleting-node-reopened
description: The autoscaler chooses a node again during its slow deletion, and then reopens it.
duration: 30m
autoscaler:
  flags: {scale-down-unneeded-time: 1m, cordon-node-before-terminating: true}
world: {vmDeleteTime: 10m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

steps:
  - {at: 7m30s, scale-workload: {name: web, replicas: 3}}

expect:
  - {name: chosen-node-stays-empty, never: {node: worker-3, pods: "> 0"}}
  - {name: demand-is-met, at-end: {workload: web, ready: 3}}

cases:
  - {name: before, policy: {switches: {sparing-all-succeeds: off}}, violates: [chosen-node-stays-empty, drained-before-disruption]}
  - {name: after}
