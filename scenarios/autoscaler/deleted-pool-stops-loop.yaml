# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/cloudprovider/mcm/mcm_cloud_provider.go
# Refresh fails for a listed MachineDeployment that is gone. Gardener changes the list; by hand, somebody has to.
name: deleted-pool-stops-loop
description: After one pool is deleted, another no longer grows.
duration: 10m
autoscaler: true

pools:
  - {name: worker, replicas: 1, min: 1, max: 3, capacity: {cpu: 4}}
  - {name: old, replicas: 0, min: 0, max: 1, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 1m, delete-pool: old}
  - {at: 3m, scale-workload: {name: web, replicas: 2}}

cases:
  - {name: by-hand, defaults: binary, violates: [no-starved-pod]}
  - {name: gardener}
