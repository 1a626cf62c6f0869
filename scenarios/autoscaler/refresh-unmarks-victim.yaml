# https://github.com/gardener/autoscaler/pull/341
# Each node has a deletion of its own, and no lock orders them, so all but one conflict and wait 5 s.
# A pass in that time finds more marks than the replicas explain, and takes some back.
name: refresh-unmarks-victim
description: With no fault at all, removing three empty nodes at once costs a busy one.
duration: 30m
policy: {mcm: v0.61.2}
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 5, min: 2, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

expect:
  - {name: busy-node-stays, always: {machine: worker-1, deleting: false}}

cases:
  - name: before
    policy: {autoscaler: gen1}
    violates: [scale-down-removes-chosen, no-stranded-cordon, busy-node-stays]
  - {name: after, policy: {autoscaler: gen2}, schedules: 20}
