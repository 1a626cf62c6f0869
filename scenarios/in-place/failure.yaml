# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/util/provider/machinecontroller/machine_util.go
# The health timeout should then declare the machine Failed, but canMarkMachineFailed takes the machine
# itself for a replacement in progress. The node stays cordoned and holds up the rollout.
name: failure
description: A node's agent reports that its update failed.
duration: 1h

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 30s, in-place-fault: {for: 2m}}
  - {at: 1m, rollout: worker}

expect:
  - {name: fails, eventually: {machine: "*", phase: InPlaceUpdateFailed}, within: 10m}
  - {name: one-at-a-time, never: {node: "*", update-selected: true, count: "> 1"}}
  - {name: pool-recovers, at-end: {machine: "*", set: worker-r2, phase: Running, count: 2}}

cases:
  - {name: upstream, violates: [converges, pool-recovers]}
  - {name: no-health-timeout, pools: [{name: worker, disableHealthTimeout: true}], violates: [pool-recovers]}
  - {name: without-that-gate, policy: {switches: {one-replacement-at-a-time: off}}}
