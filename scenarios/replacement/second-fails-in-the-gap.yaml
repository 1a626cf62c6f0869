# https://github.com/gardener/machine-controller-manager/pull/1086
# v0.61.2 creates a replacement only when the failed machine is gone, and that same event lets the
# next unhealthy machine look for others in progress.
name: second-fails-in-the-gap
description: A second machine is declared Failed between the first one's end and its replacement's creation.
duration: 25m

pools:
  - {name: worker, replicas: 4}

steps:
  - {at: 70s, fail-node: worker-2}
  - {at: 72s, fail-node: worker-3}

expect:
  - {name: pool-recovers, at-end: {pool: worker, running: 4}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [one-replacement-at-a-time]}
  - {name: after, policy: {mcm: v0.62.1}}
