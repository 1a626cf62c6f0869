# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# batch-scale-down-takes-another with no fault. Confirmed on the real controllers: 8 of 60 runs.
# The autoscaler's updates for three empty nodes land 20 ms apart, and a tie between a watch event and a
# request decides. With cordon-node-before-terminating each further update conflicts and waits 5 s, and
# it happened in none of 150 real runs. The tie needs equal latencies: in the production world,
# a search of ties alone did not find it.
name: batch-scale-down-in-the-loop
description: The autoscaler removes three empty nodes, and a busy one goes with them.
duration: 6m
policy: {mcm: pr-1119, autoscaler: gen3}
world: {preset: bare}
autoscaler:
  defaults: gardener
  flags:
    expander: least-waste
    cordon-node-before-terminating: false
    scale-down-unneeded-time: 2m
    scale-down-delay-after-add: 3m

pools:
  - {name: worker, replicas: 5, min: 1, max: 5, capacity: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: base, replicas: 2, requests: {cpu: 2500m, memory: 1Gi}}

cases:
  - {name: plain}
  - name: tie
    schedule: [{pick: other, actor: autoscaler, verb: update, kind: node, name: worker-3, occurrence: 3}]
    violates: [scale-down-removes-chosen]
