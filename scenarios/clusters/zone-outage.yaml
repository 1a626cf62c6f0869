# https://github.com/gardener/machine-controller-manager/pull/683
# Each zone is a MachineDeployment, which replaces one machine at a time. While that replacement cannot
# be created, the zone's other machines are left alone.
name: zone-outage
description: One of a pool's three zones is down for half an hour.
duration: 1h

pools:
  - {name: worker, replicas: 6, zones: [a, b, c]}
workloads:
  - {name: web, replicas: 6}

steps:
  - {id: outage, at: 1m, zone-outage: {zone: b, for: 30m}}

expect:
  - {name: web-moves, eventually: {workload: web, ready: 6}, after: 3m, within: 6m}
  - {name: other-zones-untouched, always: {pool: [worker-z1, worker-z3], running: 2}}
  - {name: one-survives, at-end: {machine: "worker-z2-*", created-at: "< 0s", count: 1}}
  - {name: zone-recovers, at-end: {pool: "*", running: 2}}

cases:
  - {name: one-at-a-time}
  - name: all-at-once
    policy: {switches: {one-replacement-at-a-time: off}}
    violates: [one-replacement-at-a-time, one-survives]
