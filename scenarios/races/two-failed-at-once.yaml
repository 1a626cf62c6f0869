# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# tryMarkingMachineFailed gives up its permit after about 11 s, even if the cache still lacks the first
# Failed machine.
name: two-failed-at-once
description: Two nodes fail two seconds apart, and both machines are declared Failed together.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 4}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 70s, fail-node: worker-2}
  - {at: 72s, fail-node: worker-3}

expect:
  - {name: one-goes-at-a-time, never: {machine: "*", deleting: true, count: "> 1"}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 714s, lag: {process: provider, kind: machine, by: 20s, for: 2s}}]
    violates: [one-replacement-at-a-time, one-goes-at-a-time]
