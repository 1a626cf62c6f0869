# https://github.com/openshift/machine-config-operator/issues/2059
# Gain: pods move to nodes that are updated already. Risk: the update no longer goes zone by zone.
name: mco-2059
description: A pool with one busy node and two empty ones gets a new config.
duration: 30m
pools:
  - name: worker
    manager: mco
    replicas: 3
    machines: [{name: busy, zone: a}, {name: idle, zone: a}, {name: far, zone: b}]
workloads:
  - {name: web, replicas: 2, placement: {busy: 2}}

steps:
  - {at: 10s, rollout: worker}

expect:
  - {name: pods-move-once, never: {request: evict, result: OK, count: "> 2"}}
  - {name: zone-by-zone, never: {node: far, desired-config: 2, current-config: 1}, within: 4m}

cases:
  - {name: today, violates: [pods-move-once]}
  - {name: proposed, policy: {scripts: [mco-2059.lua]}, violates: [zone-by-zone]}
