# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/core/static_autoscaler.go
# Older cores end a pass at its scale-up, and write no soft taint in the cool-down that follows.
name: soft-taint-during-scale-up
description: One pool has an empty node while another grows.
duration: 5m
policy: {autoscaler: gen3}
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: small, replicas: 1, min: 0, max: 1, capacity: {cpu: 1}}
  - {name: large, replicas: 0, min: 0, max: 1, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 2}}

expect:
  - name: tainted-in-first-pass
    eventually: {node: small-1, taints: has DeletionCandidateOfClusterAutoscaler}
    within: 15s

cases:
  - {name: pass-ends, policy: {switches: {finish-every-pass: off}}, violates: [tainted-in-first-pass]}
  - {name: cool-down, policy: {switches: {soft-taint-in-cooldown: off}}, violates: [tainted-in-first-pass]}
  - {name: after}
