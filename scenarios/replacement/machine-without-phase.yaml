# https://github.com/gardener/machine-controller-manager/issues/1110
# https://github.com/gardener/machine-controller-manager/pull/1118
# v0.62.0 tries to uncordon the missing Node and gives up before it writes a phase, so no timeout runs.
name: machine-without-phase
description: A machine whose node never joins has no phase, and is never replaced.
duration: 40m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 10s, join-fault: {for: 1m}}
  - {at: 30s, scale: {pool: worker, replicas: 4}}

expect:
  - {name: times-out, eventually: {machine: worker-4, phase: Failed}, within: 25m}
  - {name: pool-recovers, at-end: {machine: "*", phase: Running, count: 4}}

cases:
  - {name: before, policy: {mcm: v0.62.0}, violates: [converges, times-out, pool-recovers]}
  - {name: after, policy: {mcm: v0.62.1}}
