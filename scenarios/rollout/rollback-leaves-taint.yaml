# https://github.com/gardener/machine-controller-manager/issues/989
# https://github.com/gardener/machine-controller-manager/pull/1001
name: rollback-leaves-taint
description: A rollout is reverted before any node is replaced, and the old nodes keep its soft taint.
duration: 15m

pools:
  - {name: worker, replicas: 3, maxSurge: 1, maxUnavailable: 0}

steps:
  - {at: 1m, rollout: worker}
  - {at: 90s, rollback: {pool: worker}}

expect:
  - {name: old-machines-stay, always: {machine: [worker-1, worker-2, worker-3], deleting: false}}
  - {name: taint-goes, at-end: {node: "*", taints: ""}}

cases:
  - {name: before, policy: {switches: {untaint-after-rollback: off}}, violates: [taint-goes, no-leftover-mark]}
  - {name: after}
