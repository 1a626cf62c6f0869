# https://github.com/gardener/machine-controller-manager/pull/1059
name: kept-for-diagnosis
description: A machine annotated when-failed is kept until its preservation expires, and then replaced.
duration: 1h

pools:
  - {name: worker, replicas: 3, preserveTimeout: 20m}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: when-failed}}
  - {at: 70s, fail-node: worker-2}

expect:
  - {name: is-kept, eventually: {machine: worker-2, deleting: false, phase: Failed, preserved: true}}
  - {name: is-replaced, at-end: {machine: "*", phase: Running, count: 3}}

cases:
  - {name: before, policy: {mcm: v0.61.3}, violates: [is-kept]}
  - {name: after, policy: {mcm: v0.62.1}}
