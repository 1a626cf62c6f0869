# https://github.com/gardener/machine-controller-manager/pull/1087
name: earliest-mark-goes-first
description: A user has given one machine priority 1, and the autoscaler then names a younger one.
duration: 10m
policy: {mcm: v0.61.3}

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 30s, annotate: {machine: worker-1, priority: 1}}
  - {at: 59s, pause: {controller: machineset, for: 2s}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}

expect:
  - {name: older-machine-stays, never: {machine: worker-1, deleting: true}}

cases:
  - {name: by-age, policy: {switches: {sort-by-mark-time: off}}, violates: [scale-down-removes-chosen, older-machine-stays]}
  - {name: by-mark-time}
