# https://github.com/gardener/autoscaler/issues/396
# Gain: pending pods get another pool. Risk: after a short fault both pools have grown.
name: autoscaler-396
description: The preferred pool's creations fail with another error than ResourceExhausted.
duration: 40m
autoscaler:
  flags: {expander: priority}
pools:
  - {name: main, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}, priority: 10, creationTimeout: 10m}
  - {name: spare, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

cases:
  - name: today
    add-steps: &long [{at: 0s, cloud-fault: {pool: main, call: create, error: Internal, for: 40m}}]
    expect: &placed [{name: pod-is-placed, eventually: {workload: web, ready: 1}, within: 10m}]
    violates: [pod-is-placed]
    may-violate: [no-starved-pod]
  - name: proposed
    policy: {scripts: [autoscaler-396.lua]}
    add-steps: *long
    expect: *placed
  - name: short-today
    add-steps: &short [{at: 0s, cloud-fault: {pool: main, call: create, error: Internal, for: 2m}}]
    expect: &one [{name: one-pool-grows, never: {pool: spare, replicas: 1}}]
  - name: short-proposed
    policy: {scripts: [autoscaler-396.lua]}
    add-steps: *short
    expect: *one
    violates: [one-pool-grows]
