# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/util/provider/machinecontroller/machine_util.go
# A silent kubelet never unmounts, so only deleting the attachments frees the volumes before the VM goes.
name: forced-deletion-with-attachments
description: A dead node's machine is deleted by force, and its volume attachments with it.
duration: 30m

pools:
  - {name: worker, replicas: 2}
workloads:
  - {name: db, replicas: 2, volume: true}

steps:
  - {at: 70s, fail-node: worker-1}

expect:
  - {name: attachment-is-deleted, eventually: {request: delete, kind: volume, result: OK}}
  - {name: vm-goes-last, never: {node: worker-1, vm.exists: false, volumes: "> 0"}}
  - {name: db-recovers, at-end: {workload: db, ready: 2}}
