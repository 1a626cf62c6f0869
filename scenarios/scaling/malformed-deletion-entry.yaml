# https://github.com/gardener/machine-controller-manager/pull/1087
# Entries are name~time. v0.61.2 knows only bare names, and prunes all the others unread.
name: malformed-deletion-entry
description: The deletion list has a sound entry, one with a bad time and one with two tildes.
duration: 10m

pools:
  - {name: worker, replicas: 4}

steps:
  - at: 1m
    annotate:
      pool: worker
      trigger-deletion: "worker-1~yesterday,worker-2~{now}~{now},worker-3~{now}"
      machine.sapcloud.io/last-deployment-replica-change-by-scaler-time: "{now}"

expect:
  - {name: sound-entry-counts, at-end: {machine: worker-3, exists: false}}
  - {name: others-are-ignored, always: {machine: [worker-1, worker-2], priority: 3, deleting: false}}
  - {name: list-is-pruned, at-end: {pool: worker, trigger-deletion: ""}}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [sound-entry-counts]}
  - {name: after, policy: {mcm: v0.61.3}}
