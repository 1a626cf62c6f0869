# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.35/cluster-autoscaler/processors/nodeinfosprovider/mixed_nodeinfos_processor.go
# Until 1.35 a node whose MachineSet is not in the cache ended every pass.
name: unknown-node-stops-loop
description: One pool's new MachineSet is seen late, and another pool's empty node stays meanwhile.
duration: 20m
world: {preset: bare}
autoscaler: {flags: {scale-down-unneeded-time: 4m}}

pools:
  - {name: idle, replicas: 1, max: 1}
  - {name: other, replicas: 1}

steps:
  - {at: 30s, lag: {process: autoscaler, kind: machineset, by: 10m, for: 10s}}
  - {at: 35s, rollout: other}

expect:
  - {name: empty-node-goes, eventually: {pool: idle, replicas: 0}, within: 5m}

cases:
  - {name: before, policy: {autoscaler: gen3}, violates: [empty-node-goes]}
  - {name: after, policy: {autoscaler: gen4}}
