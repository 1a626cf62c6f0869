# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/worker/worker.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# A worker drops a key after 15 failures, which take under three minutes.
# reconcileClusterMachineDeployment plans its next pass only once it has read the deployment, so
# nothing looks again before the informer's resync, which is not modelled.
name: queue-gives-up
description: Reads of a deployment fail for some minutes, and its new size is never acted on.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2}

steps:
  - {at: 2m, scale: {pool: worker, replicas: 3}}

cases:
  - name: briefly
    add-steps: [{at: 1m, api-fault: {actor: machinedeployment, verb: get, kind: machinedeployment, times: 10}}]
  - name: too-long
    add-steps: [{at: 1m, api-fault: {actor: machinedeployment, verb: get, kind: machinedeployment, times: 17}}]
    violates: [converges]
  - name: hardened
    policy: {mcm: hardened}
    add-steps: [{at: 1m, api-fault: {actor: machinedeployment, verb: get, kind: machinedeployment, times: 17}}]
