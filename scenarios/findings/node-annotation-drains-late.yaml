# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# updateMachine queues a machine whose phase changed only if the Machine has the preserve annotation.
# With the annotation on the Node, the pass that preserves and drains it is the next periodic one,
# up to 10 minutes later.
name: node-annotation-drains-late
description: A machine whose node is annotated when-failed fails, and its pods stay for minutes.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2}
workloads:
  - {name: web, replicas: 2}

steps:
  - {id: failure, at: 70s, set-condition: {node: worker-2, type: KernelDeadlock, status: "True"}}

expect:
  - {name: drained-soon, eventually: {node: worker-2, pods: 0}, after: failure, within: 12m}

cases:
  - {name: on-machine, add-steps: [{at: 30s, annotate: {machine: worker-2, preserve: when-failed}}]}
  - name: on-node
    add-steps: [{at: 30s, annotate: {node: worker-2, preserve: when-failed}}]
    violates: [drained-soon]
  - name: hardened
    policy: {mcm: hardened}
    add-steps: [{at: 30s, annotate: {node: worker-2, preserve: when-failed}}]
