# https://github.com/gardener/autoscaler/issues/64
# https://github.com/gardener/autoscaler/pull/215
name: leftover-priority
description: The autoscaler dies between its two writes, and the mark that it left redirects a later scale-down.
duration: 30m
policy: {autoscaler: gen1}
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 3, min: 1, max: 5, capacity: {cpu: 4}}
workloads: # one on each node, in this order
  - {name: shop, replicas: 1, requests: {cpu: 3}}
  - {name: web, replicas: 1, requests: {cpu: 3}}
  - {name: batch, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 10s, scale-workload: {name: shop, replicas: 0}}
  - {when: {machine: worker-1, priority: 1}, restart: {process: autoscaler}}
  - {at: 2m15s, scale-workload: {name: shop, replicas: 1}}
  - {at: 5m, scale-workload: {name: batch, replicas: 0}}

expect:
  - {name: busy-node-stays, always: {machine: worker-1, deleting: false}}

cases:
  - name: before
    policy: {switches: {reset-priorities: off, reset-priorities-by-count: off}}
    violates: [no-stranded-cordon, scale-down-removes-chosen, busy-node-stays]
  - {name: reset-by-taint, policy: {switches: {reset-priorities-by-count: off}}}
  - {name: reset-by-count}
