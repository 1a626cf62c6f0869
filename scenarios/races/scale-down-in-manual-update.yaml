# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Seen on the real controllers. It needs no fault.
# With two active sets, scale acts only for RollingUpdate. So no set is lowered or given the scaler time,
# and the marked machine stays, with its node closed.
name: scale-down-in-manual-update
description: The autoscaler removes a node during a manual in-place update, and it never goes.
duration: 25m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate, orchestration: manual}

steps:
  - {at: 60s, rollout: worker}
  - {at: 2m, label: {node: worker-1, selected-for-update: "true"}}
  - {at: 8m, scale-down: {nodes: [worker-3]}}

expect:
  - {name: chosen-machine-goes, at-end: {machine: worker-3, exists: false}}

violates: [no-stranded-cordon, chosen-machine-goes]
