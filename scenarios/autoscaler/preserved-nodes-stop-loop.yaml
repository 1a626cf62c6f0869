# https://github.com/gardener/autoscaler/issues/442
# Preserved nodes stay unready, and beyond 45% of those the autoscaler ends every pass early. So
# Gardener raises that limit once a pool preserves automatically.
name: preserved-nodes-stop-loop
description: Four failed nodes are preserved one by one, and the last one's pod gets no new node.
duration: 2h
autoscaler: true

pools:
  - {name: worker, replicas: 4, autoPreserveFailedMachineMax: 4, capacity: {cpu: 4}}
  - {name: spare, replicas: 1, min: 1, max: 6, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 5, requests: {cpu: 3}}

steps:
  - {at: 1m, fail-node: worker-1}
  - {at: 21m, fail-node: worker-2}
  - {at: 41m, fail-node: worker-3}
  - {at: 61m, fail-node: worker-4}

expect:
  - {name: demand-is-met, at-end: {workload: web, ready: 5}}

cases:
  - {name: before, autoscaler: {flags: {max-total-unready-percentage: 45}}, violates: [demand-is-met]}
  - {name: after}
