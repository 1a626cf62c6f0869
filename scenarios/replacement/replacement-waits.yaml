# https://github.com/gardener/machine-controller-manager/pull/1086
name: replacement-waits
description: The replacement of a failed machine waits until that machine has disappeared.
duration: 40m
world: {vmDeleteTime: 15m}

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 70s, fail-node: worker-1}

expect:
  - {name: replaced-promptly, eventually: {machine: worker-4, phase: Running}, within: 15m}
  - {name: pool-recovers, at-end: {machine: "*", phase: Running, count: 3}}

cases:
  - {name: before, policy: {mcm: v0.61.3}, violates: [replaced-promptly]}
  - {name: after, policy: {mcm: v0.62.1}}
