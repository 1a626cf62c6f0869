# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Ending a preservation erases both annotation and expiry, so a set with a spare place starts another.
name: auto-preserve-again
description: An automatic preservation expires, and the machine is preserved again.
duration: 28m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, autoPreserveFailedMachineMax: 2, preserveTimeout: 5m}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 70s, fail-node: worker-2}

expect:
  - {name: is-replaced, at-end: {machine: worker-2, exists: false}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 1199s, pause: {controller: machineset, for: 5s}}]
    violates: [preservation-expires, is-replaced]
