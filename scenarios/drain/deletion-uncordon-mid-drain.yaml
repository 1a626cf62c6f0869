# The race of https://github.com/openshift/machine-config-operator/pull/6028, in MCM.
# An attempt lists pods once and never cordons again, so the VM goes with the new pods on it.
name: deletion-uncordon-mid-drain
description: A user uncordons a node that is being drained for deletion, and new pods land on it.
duration: 10m

pools:
  - {name: worker, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 60s, delete-machine: worker-2}
  - {id: uncordon, when: {node: worker-2, unschedulable: true}, after: 15s, uncordon: worker-2}
  - {at: 88s, scale-workload: {name: web, replicas: 6}}

expect:
  - {name: vm-goes-empty, never: {node: worker-2, vm.exists: false, pods: "> 0"}}

cases:
  - {name: v0.61.0, policy: {mcm: v0.61.0}, violates: [drained-before-disruption, vm-goes-empty]}
  - {name: pr-1119, policy: {mcm: pr-1119}, violates: [drained-before-disruption, vm-goes-empty]}
  - {name: left-cordoned, skip-steps: [uncordon]}
