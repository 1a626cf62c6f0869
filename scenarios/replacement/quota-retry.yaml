# https://github.com/gardener/machine-controller-manager/pull/1083
name: quota-retry
description: The cloud is out of quota for a minute, and the operator wants a quick retry.
duration: 15m
flags: {resource-exhausted-retry: 2m}

pools:
  - {name: worker, replicas: 1}

steps:
  - {at: 10s, cloud-fault: {call: create, error: ResourceExhausted, for: 1m}}
  - {at: 30s, scale: {pool: worker, replicas: 2}}

expect:
  - {name: retried-soon, eventually: {machine: worker-2, phase: Running}, within: 5m}

cases:
  - {name: before, policy: {mcm: v0.61.3}, violates: [retried-soon]}
  - {name: after, policy: {mcm: v0.62.1}}
