# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Found by `explore`. Confirmed on the real controllers: 20 of 20 runs.
# It survives Gardener's defaults.
# preserveMachine returns a drain's error only if it changes the node's Preserved condition. The
# second failure changes nothing, so the next attempt comes within 10 minutes instead of 5 seconds.
name: preserved-drain-fails-twice
description: Two evictions fail, and a preserved node keeps its pod until the next periodic pass.
duration: 15m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2, healthTimeout: 1m}
workloads:
  - {name: web, replicas: 2}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: when-failed}}
  - {id: failure, at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}

expect:
  - {name: drained-soon, eventually: {node: worker-2, pods: 0}, after: failure, within: 7m}

cases:
  - name: once
    add-steps: [{at: 1m, api-fault: {verb: evict, error: InternalError}}]
  - name: twice
    add-steps: [{at: 1m, api-fault: {verb: evict, error: InternalError, times: 2}}]
    violates: [drained-soon]
