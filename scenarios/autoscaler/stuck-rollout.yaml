# https://github.com/gardener/machine-controller-manager/issues/1014
# The rollout guard keeps the refused machines, so the replica that they stand for stays upcoming.
# The bug is open; the second case has this project's proposal. The rollout stays stuck in both.
name: stuck-rollout
description: A pool out of quota in mid-rollout keeps the autoscaler from trying another.
duration: 1h
autoscaler:
  flags: {expander: priority}

pools:
  - {name: main, replicas: 1, min: 1, max: 3, capacity: {cpu: 4}, priority: 10, quota: 1}
  - {name: spare, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 1m, rollout: main}
  - {at: 2m, scale-workload: {name: web, replicas: 2}}

expect:
  - {name: demand-is-met, at-end: {workload: web, ready: 2}}

cases:
  - {name: today, violates: [demand-is-met, no-starved-pod, converges]}
  - {name: proposed, policy: {switches: {delete-unregistered-in-rollout: on}}, violates: [converges]}
