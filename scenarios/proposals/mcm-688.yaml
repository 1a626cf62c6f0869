# https://github.com/gardener/machine-controller-manager/issues/688
# Gain: three dead nodes are replaced side by side. Risk: nodes that would have come back go too.
name: mcm-688
description: Three of eight nodes fail at once.
duration: 40m
pools:
  - {name: worker, replicas: 8}
workloads:
  - {name: web, replicas: 8}
checks: {one-replacement-at-a-time: off}

steps:
  - {at: 1m, fail-node: [worker-1, worker-2, worker-3]}

cases:
  - name: today
    expect: [{name: whole-soon, eventually: {pool: worker, running: 8}, after: 3m, within: 11m}]
    violates: [whole-soon]
  - name: proposed
    policy: {scripts: [mcm-688.lua]}
    expect: [{name: whole-soon, eventually: {pool: worker, running: 8}, after: 3m, within: 11m}]
  - name: blip-today
    add-steps: [{at: 12m30s, recover-node: [worker-1, worker-2, worker-3]}]
    expect: [{name: two-are-spared, never: {machine: "*", phase: Failed, count: ">= 2"}}]
  - name: blip-proposed
    policy: {scripts: [mcm-688.lua]}
    add-steps: [{at: 12m30s, recover-node: [worker-1, worker-2, worker-3], optional: true}]
    expect: [{name: two-are-spared, never: {machine: "*", phase: Failed, count: ">= 2"}}]
    violates: [two-are-spared]
