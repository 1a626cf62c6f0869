# https://github.com/gardener/machine-controller-manager/pull/1127
# The second eviction is refused while the budget's status still counts every pod healthy. MCM
# took that for a budget that can never allow one, and failed the drain instead of waiting. The status
# follows within some 30 ms, so a real cluster did not show this with drains half a second apart.
name: budget-called-misconfigured
description: Two nodes are drained 20 ms apart under a budget that allows one disruption.
duration: 10m

pools:
  - {name: worker, replicas: 3}

workloads:
  - {name: web, replicas: 3, pdb: {maxUnavailable: 1}}

steps:
  - {at: 60s, delete-machine: worker-1}
  - {at: 60020ms, delete-machine: worker-2}

expect:
  - never: {machine: worker-2, operation-state: Failed}
    name: drain-waits
  - always: {workload: web, ready: ">= 2"}
  - at-end: {machine: worker-2, exists: false}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [drain-waits]}
  - {name: after, policy: {mcm: pr-1119}, schedules: 20}
  - name: only-the-fix-missing
    policy: {mcm: pr-1119, switches: {budget-disrupted-pods: off}}
    violates: [drain-waits]
  - {name: hidden-without-lag, policy: {mcm: v0.62.1}, world: {preset: bare}}
