# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/core/scaledown/actuation/actuator.go
# Taints that are written in turn stop at the first failure. In parallel, the others are taken back.
name: hard-taint-fails
description: The first of two hard taints fails, and the second node is closed for a moment.
duration: 12m
autoscaler: {flags: {scale-down-unneeded-time: 2m}}

pools:
  - {name: worker, replicas: 2, min: 0, max: 2}

steps:
  - {at: 125s, api-fault: {actor: autoscaler, verb: update, kind: node, error: InternalError, times: 1}}

expect:
  - name: no-node-is-closed
    never: {node: 'worker-*', taints: has ToBeDeletedByClusterAutoscaler}
    within: 3m

cases:
  - {name: in-turn, policy: {switches: {parallel-taints: off}}}
  - {name: in-parallel, violates: [no-node-is-closed]}
