# https://github.com/gardener/autoscaler/pull/401
# To an MCM before v0.61.3, `worker-3~TIME` names no machine, so it drops the entry.
name: stamps-for-old-mcm
description: The third generation's deletion entries mean nothing to an older MCM, which picks its own victim.
duration: 30m
policy: {mcm: v0.61.2}
autoscaler:
  flags: {scale-down-unneeded-time: 1m}

pools:
  - {name: worker, replicas: 3, min: 2, max: 5, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}

expect:
  - {name: busy-node-stays, always: {machine: worker-1, deleting: false}}

cases:
  - name: mismatched
    policy: {autoscaler: gen3}
    violates: [scale-down-removes-chosen, no-stranded-cordon, busy-node-stays]
  - {name: matching, policy: {autoscaler: gen2}}
