# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# The node's Preserved condition still says that it was drained, so shouldPreservedNodeBeDrained says no.
name: preserved-fails-twice
description: A machine preserved with now fails, recovers, takes pods and fails again.
duration: 35m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, healthTimeout: 3m}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 30s, annotate: {machine: worker-2, preserve: now}}
  - {id: first, at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}
  - {at: 8m, set-condition: {node: worker-2, type: KernelDeadlock, status: "False"}}
  - {at: 9m, scale-workload: {name: web, replicas: 5}}
  - {at: 11m, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}

expect:
  - {name: ends-empty, at-end: {node: worker-2, pods: 0}}

cases:
  - {name: once, skip-steps: [first]}
  - {name: twice, violates: [preserved-node-drained, ends-empty]}
