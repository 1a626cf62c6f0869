# https://github.com/gardener/machine-controller-manager/pull/1119
name: preserved-then-fails
description: A machine that is preserved already fails, and its node has to be drained.
duration: 40m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: now}}
  - {at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}

expect:
  - {name: is-kept, at-end: {machine: worker-2, phase: Failed, preserved: true}}
  - {name: is-emptied, at-end: {node: worker-2, pods: 0}}

cases:
  - {name: before, policy: {mcm: v0.62.1}, violates: [preserved-node-drained, is-emptied]}
  - {name: after, policy: {mcm: pr-1119}}
