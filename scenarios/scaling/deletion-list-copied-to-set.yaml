# https://github.com/gardener/machine-controller-manager/pull/1095
# Nothing reads the copy, and nothing prunes it.
name: deletion-list-copied-to-set
description: The deletion list is handed down to the newest set with the pool's other annotations.
duration: 10m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 30s, annotate: {pool: worker, scaler-time: "{now}"}}
  - {id: list, at: 60s, annotate: {pool: worker, trigger-deletion: "worker-2~{now}"}}

expect:
  - {name: set-is-left-alone, never: {request: update, kind: machineset, actor: machinedeployment}, after: list}

cases:
  - {name: before, policy: {mcm: v0.61.3}, violates: [set-is-left-alone]}
  - {name: after, policy: {mcm: v0.62.1}}
