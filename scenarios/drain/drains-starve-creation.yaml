# https://github.com/gardener/machine-controller-manager/issues/943
# https://github.com/gardener/machine-controller-manager/pull/964
name: drains-starve-creation
description: Blocked drains take every worker, so the machines that would unblock them are not created.
duration: 30m
flags: {concurrent-syncs: 2}

pools:
  - {name: blue, replicas: 3}
  - {name: green, replicas: 0}
workloads:
  - {name: web, pool: blue, replicas: 6, pdb: {maxUnavailable: 1}}

steps:
  - {at: 1m, scale: {pool: blue, replicas: 0}}
  - {id: swap, at: 5m, scale: {pool: green, replicas: 1}}

expect:
  - {name: creation-proceeds, eventually: {machine: green-1, phase: Running}, after: swap, within: 3m}

cases:
  - {name: before, policy: {switches: {termination-queue: off}}, violates: [creation-proceeds]}
  - {name: after}
