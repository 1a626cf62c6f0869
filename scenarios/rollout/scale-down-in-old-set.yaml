# https://github.com/gardener/machine-controller-manager/pull/1095
# Since v0.62.0 only the newest set gets the scaler time, by which a set deletes marked machines.
name: scale-down-in-old-set
description: In a stuck rollout the autoscaler names an old machine, and at once asks for another.
duration: 20m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 10s, join-fault: {for: 20m}}
  - {at: 20s, rollout: worker}
  - {at: 119s, pause: {controller: machinedeployment, for: 5s}}
  - {at: 120s, scale-down: {nodes: [worker-2]}}
  - {at: 121s, scale-up: {pool: worker, by: 2}}

expect:
  - {name: chosen-machine-goes, at-end: {machine: worker-2, exists: false}}

may-violate: [rollout-within-bounds] # see races/rollout-surge-from-status

cases:
  - {name: v0.61.3, policy: {mcm: v0.61.3}}
  - {name: v0.62.1, policy: {mcm: v0.62.1}, violates: [no-stranded-cordon, chosen-machine-goes]}
