# https://github.com/openshift/machine-config-operator/pull/6028
# kubectl 0.35 left the pause after a refusal to its caller, and recordon-on-retry sets none.
name: refused-evictions-unpaced
description: Evictions that a budget refuses are repeated as fast as the client's rate limit allows.
duration: 2m
checks: {converges: off} # the budget never allows the drain

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3, pdb: {minAvailable: 3}}

steps:
  - {at: 10s, rollout: worker}

expect:
  - {name: is-paced, at-end: {request: evict, count: "< 30"}}

cases:
  - {name: no-recordon, policy: {mco: no-recordon}}
  - {name: recordon-on-retry, policy: {mco: recordon-on-retry}, violates: [is-paced]}
  - {name: recordon-after-drain, policy: {mco: recordon-after-drain}}
