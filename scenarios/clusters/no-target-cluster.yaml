# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/cmd/machine-controller-manager/app/controllermanager.go
name: no-target-cluster
description: Without a target cluster, MCM makes and removes VMs, and waits for no node.
duration: 30m
flags: {target-kubeconfig: none}

pools:
  - {name: worker, replicas: 2}

steps:
  - {at: 1m, scale: {pool: worker, replicas: 3}}
  - {at: 5m, delete-machine: worker-1}

expect:
  - {name: all-available, at-end: {machine: "*", phase: Available, count: 3}}
  - {name: no-spare-vm, at-end: {vm: "*", exists: true, count: 3}}
  - {name: target-untouched, never: {request: "*", kind: [node, pod, token]}}
