# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.35/cluster-autoscaler/core/scaledown/unneeded/nodes.go
# Until 1.35 a node had to be unneeded for longer than the limit, so even 0 took a second pass.
name: no-unneeded-time
description: With an unneeded time of 0, an empty node goes in the first pass.
duration: 5m
autoscaler: {flags: {scale-down-unneeded-time: 0s}}

pools:
  - {name: worker, replicas: 2, min: 1, max: 2}

expect:
  - {name: goes-in-first-pass, eventually: {pool: worker, replicas: 1}, within: 20s}

cases:
  - {name: before, policy: {autoscaler: gen3}, violates: [goes-in-first-pass]}
  - {name: after, policy: {autoscaler: gen4}}
