# https://github.com/gardener/machine-controller-manager/issues/755
# Gain: a lost VM is replaced in minutes. Risk: the thread warns that clouds answer wrongly for a
# while, and then a node that would have come back is replaced.
name: mcm-755
description: A VM vanishes, or a kubelet is silent for five minutes.
duration: 30m
world: {cloudControllerManager: false} # which would delete the Node, and so the machine
pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

cases:
  - name: today
    add-steps: [{at: 1m, lose-vm: worker-1}]
    expect: &soon [{name: replaced-soon, eventually: {machine: worker-4, phase: Running}, within: 6m}]
    violates: [replaced-soon]
  - name: proposed
    policy: {scripts: [mcm-755.lua]}
    add-steps: [{at: 1m, lose-vm: worker-1}]
    expect: *soon
  - name: vm-exists
    policy: {scripts: [mcm-755.lua]}
    add-steps: [{at: 1m, fail-node: worker-1}, {at: 6m, recover-node: worker-1}]
    expect: &spared [{name: is-spared, never: {machine: worker-1, phase: Failed}}]
  - name: wrong-answer-today
    add-steps: &wrong
      - {at: 1m, fail-node: worker-1}
      - {at: 1m, cloud-fault: {call: status, error: NotFound, for: 3m}, optional: true}
      - {at: 6m, recover-node: worker-1, optional: true}
    expect: *spared
  - name: wrong-answer-proposed
    policy: {scripts: [mcm-755.lua]}
    add-steps: *wrong
    expect: *spared
    violates: [is-spared]
