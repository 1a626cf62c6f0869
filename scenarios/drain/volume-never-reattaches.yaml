name: volume-never-reattaches
description: The evicted pod has nowhere to go, so the drain waits out machine-pv-reattach-timeout.
duration: 10m

pools:
  - {name: worker, replicas: 1}

workloads:
  - {name: db, replicas: 1, volume: true}

steps:
  - {id: down, at: 1m, scale: {pool: worker, replicas: 0}}

expect:
  - {name: waits, always: {vm: worker-1, exists: true}, after: down, within: 90s}
  - {name: goes-on, at-end: {machine: worker-1, exists: false}}
