# https://github.com/gardener/machine-controller-manager/pull/1097
name: node-deleted-in-one-step
description: Removing a node's finalizer and deleting the node take one step of the deletion flow, not two.
duration: 5m
world: {preset: bare}

pools:
  - {name: worker, replicas: 2}

steps:
  - {at: 1m, delete-machine: worker-1}

expect:
  - {name: node-follows-vm, never: {node: worker-1, vm.exists: false}, for: 8s}

cases:
  - {name: before, policy: {mcm: v0.61.3}, violates: [node-follows-vm]}
  - {name: after, policy: {mcm: v0.62.1}}
