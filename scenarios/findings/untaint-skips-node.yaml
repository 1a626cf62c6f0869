# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_util.go
# Found by `explore`. Confirmed on the real controllers: 20 of 20 runs.
# It survives Gardener's defaults.
# removeTaintNodesBackingMachineSet passes over a node that it could not read or write, and then
# removes the set's annotation, so no later pass visits that node.
name: untaint-skips-node
description: A rollout is reverted, one request fails, and a node keeps the rollout's soft taint.
duration: 15m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1}

steps:
  - {at: 1m, rollout: worker}
  - {at: 90s, rollback: {pool: worker}}
  - id: fault
    when: {node: worker-1, scale-down-disabled: false, taints: has deployment.machine.sapcloud.io/prefer-no-schedule, pool.template: 1}
    api-fault: {actor: machinedeployment, verb: update, kind: node, error: InternalError}

expect:
  - {name: taint-goes, at-end: {node: "*", taints: ""}}

cases:
  - {name: plain, skip-steps: [fault]}
  - {name: request-fails, violates: [no-leftover-mark, taint-goes]}
