# https://github.com/gardener/machine-controller-manager/pull/1124
# Gain: the expiry time stays. Risk: a short preservation now runs out before the machine fails,
# where today each failed creation starts it anew.
name: mcm-1124
description: A machine is preserved while its creation keeps failing.
duration: 40m
pools:
  - {name: worker, replicas: 1}

steps:
  - {at: 10s, cloud-fault: {call: create, error: Internal, for: 25m}}
  - {at: 30s, scale: {pool: worker, replicas: 2}}
  - {at: 90s, annotate: {machine: worker-2, preserve: now}}

expect:
  - {name: is-kept, eventually: {machine: worker-2, phase: Failed, preserved: true}, for: 3m}

cases:
  - {name: today, violates: [preservation-honoured]}
  - {name: proposed, policy: {scripts: [mcm-1124.lua]}}
  - name: short-today
    pools: [{name: worker, preserveTimeout: 10m}]
    violates: [preservation-honoured]
  - name: short-proposed
    policy: {scripts: [mcm-1124.lua]}
    pools: [{name: worker, preserveTimeout: 10m}]
    violates: [is-kept]
