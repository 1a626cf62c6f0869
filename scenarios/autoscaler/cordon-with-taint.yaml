# https://github.com/kubernetes/autoscaler/pull/8183
# Without cordon-node-before-terminating, only the provider cordons, once it has lowered replicas.
name: cordon-with-taint
description: A node is cordoned as it gets the hard taint, before its drain.
duration: 5m
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 2, min: 1, max: 2}

expect:
  - name: tainted-is-cordoned
    never: {node: 'worker-*', taints: has ToBeDeletedByClusterAutoscaler, unschedulable: false}

cases:
  - {name: before, policy: {switches: {cordon-by-default: off}}, violates: [tainted-is-cordoned]}
  - {name: after}
