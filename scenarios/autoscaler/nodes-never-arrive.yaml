# https://github.com/gardener/autoscaler/issues/396
# MCM replaces each machine before it has been unregistered for long, so one is always upcoming. The
# fix is merged in kubernetes/autoscaler, and not in Gardener's fork.
name: nodes-never-arrive
description: Creation fails with another error than ResourceExhausted, and no other pool is tried.
duration: 1h
autoscaler:
  flags: {expander: priority}

pools:
  - {name: main, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}, priority: 10, creationTimeout: 10m}
  - {name: spare, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 0s, cloud-fault: {call: create, error: Internal, for: 1h}}

expect:
  - {name: spare-is-tried, eventually: {pool: spare, replicas: 1}}

cases:
  - {name: today, violates: [spare-is-tried, no-starved-pod]}
  - {name: proposed, policy: {switches: {upcoming-needs-request: on}}}
