# https://github.com/gardener/machine-controller-manager/issues/425
# Gain: the pool never has more than replicas and surge. Risk: a deletion that hangs holds up the
# whole rollout.
name: mcm-425
description: In a rollout a new machine never joins, and the cloud is slow to delete it.
duration: 40m
pools:
  - {name: worker, replicas: 3, maxSurge: 1, maxUnavailable: 0, creationTimeout: 3m}

steps:
  - {at: 10s, join-fault: {for: 1m}}
  - {at: 30s, rollout: worker}
  - {at: 3m, cloud-fault: {call: delete, error: Unavailable, for: 12m}}

expect:
  - {name: within-surge, never: {pool: worker, machines: "> 4"}}
  - {name: goes-on, eventually: {machine: worker-5, phase: Running}, within: 10m}

cases:
  - {name: today, violates: [within-surge]}
  - {name: proposed, policy: {scripts: [mcm-425.lua]}, violates: [goes-on]}
