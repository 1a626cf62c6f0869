# https://github.com/gardener/autoscaler/issues/350
# MCM sees only the lower replicas, and removes its oldest machine. The chosen one stays listed, so
# each pass cordons its node again.
name: new-autoscaler-old-mcm
description: An MCM that ignores the deletion list leaves the chosen node cordoned, whoever reopens it.
duration: 40m
policy: {mcm: v0.61.2, autoscaler: gen2}
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

steps:
  - {when: {machine: worker-1, exists: false}, after: 5m, optional: true, uncordon: worker-3}

expect:
  - {name: busy-node-stays, always: {machine: worker-1, deleting: false}}
  - {name: no-cordon-left, at-end: {node: "*", unschedulable: false}}

cases:
  - name: old-mcm
    policy: {switches: {deletion-annotation: off}}
    violates: [scale-down-removes-chosen, no-stranded-cordon, busy-node-stays, no-cordon-left]
  - {name: matching-mcm}
