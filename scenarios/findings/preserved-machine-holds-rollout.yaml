# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_util.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# MachineDeploymentComplete wants every replica available, and a Failed, preserved machine is one
# that is not. So removeAutoscalerAnnotationsIfRequired does not run, and the autoscaler scales
# nothing in the pool down, until the preservation expires. It needs no further fault.
name: preserved-machine-holds-rollout
description: A new node fails late in a rollout and is preserved, and the rollout does not complete.
duration: 1h
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, maxSurge: 0, maxUnavailable: 2, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 1m, rollout: worker}

cases:
  - {name: afterwards, add-steps: [{at: 20m, fail-node: worker-4}]}
  - name: in-mid-rollout
    add-steps: [{when: {machine: worker-4, phase: Running}, after: 10s, fail-node: worker-4}]
    violates: [no-leftover-mark]
  - name: hardened
    policy: {mcm: hardened}
    add-steps: [{when: {machine: worker-4, phase: Running}, after: 10s, fail-node: worker-4}]
