# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/processors/nodegroupset/compare_nodegroups.go
# Each node has a label with its machine's name. Unless balancing ignores it, no two pools are alike.
name: zones-told-apart
description: A scale-up by four nodes is shared between two zones.
duration: 10m
autoscaler: true

pools:
  - {name: worker, zones: [a, b], replicas: 2, min: 2, max: 12, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 6, requests: {cpu: 3}}

expect:
  - {name: zones-are-even, at-end: {pool: worker-z1, replicas: 3}}

cases:
  - {name: before, policy: {switches: {ignore-machine-name-label: off}}, violates: [zones-are-even]}
  - {name: after}
