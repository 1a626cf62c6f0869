# https://github.com/gardener/autoscaler/issues/55
# The hard taint keeps a node from being chosen again for five minutes only.
name: deleting-machine-chosen
description: A VM's deletion is slow, so the autoscaler finds its node unneeded a second time.
duration: 40m
policy: {autoscaler: gen1}
autoscaler:
  flags: {scale-down-unneeded-time: 1m}
world: {vmDeleteTime: 10m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

expect:
  - {name: chosen-node-goes, at-end: {node: worker-3, exists: false}}
  - {name: one-replica-goes, always: {pool: worker, replicas: ">= 2"}}

cases:
  - name: before
    policy: {switches: {spare-deleting-machines: off}}
    violates: [scale-down-removes-chosen, one-replica-goes]
  - {name: after}
