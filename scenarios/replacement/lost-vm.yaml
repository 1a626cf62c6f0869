# https://github.com/gardener/machine-controller-manager/issues/755
# MCM asks the cloud about a VM only as it creates or deletes it, so it waits out the health timeout.
name: lost-vm
description: A VM vanishes, and nothing deletes its Node.
duration: 30m
world: {cloudControllerManager: false}

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 1m, lose-vm: worker-1}

expect:
  - {name: is-replaced, eventually: {machine: worker-4, phase: Running}}
