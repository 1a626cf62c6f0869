# https://github.com/gardener/machine-controller-manager/pull/1135
# `now` sets an expiry time at once, which would protect the machine. Here it comes just as the
# machine fails, so the set looks first.
name: no-node-now
description: A machine without a node is annotated now at the moment when it fails.
duration: 15m

pools:
  - {name: worker, replicas: 2, creationTimeout: 5m}

steps:
  - {at: 10s, join-fault: {for: 1m}}
  - {at: 30s, scale: {pool: worker, replicas: 3}}
  - {at: 5m, lag: {process: provider, kind: machine, by: 2s, for: 2m}}
  - {when: {machine: worker-3, phase: Failed}, annotate: {machine: worker-3, preserve: now}}

expect:
  - {name: is-kept, at-end: {machine: worker-3, phase: Failed, preserved: true}}

cases:
  - {name: before, policy: {mcm: pr-1119}, violates: [preservation-honoured, is-kept]}
  - {name: after, policy: {mcm: pr-1135}}
