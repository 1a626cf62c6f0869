# https://github.com/gardener/machine-controller-manager/pull/1147
# Gain: a set that looks first no longer deletes the machine. Risk: the write goes by the provider's
# cache, so a machine is preserved for a while although its Node's annotation is gone.
name: mcm-1147
description: A machine that is to be preserved fails, while the provider's cache is late.
duration: 15m
pools:
  - {name: worker, replicas: 2, creationTimeout: 5m, healthTimeout: 2m}

cases:
  - name: today
    add-steps: &never-joins
      - {at: 10s, join-fault: {for: 1m}}
      - {at: 30s, scale: {pool: worker, replicas: 3}}
      - {at: 90s, annotate: {machine: worker-3, preserve: when-failed}}
      - {at: 5m, lag: {process: provider, kind: machine, by: 2s, for: 2m}}
    violates: [preservation-honoured]
  - {name: proposed, policy: {scripts: [mcm-1147.lua]}, add-steps: *never-joins}
  - name: withdrawn-today
    add-steps: &withdrawn
      - {at: 10s, annotate: {node: worker-1, preserve: when-failed}}
      - {at: 1m, fail-node: worker-1}
      - {at: 3m, lag: {process: provider, kind: node, by: 4m, for: 10s}}
      - {at: 3m1s, annotate: {node: worker-1, preserve: "false"}}
    expect: &goes [{name: is-replaced, eventually: {machine: worker-3, exists: true}, within: 5m}]
  - name: withdrawn-proposed
    policy: {scripts: [mcm-1147.lua]}
    add-steps: *withdrawn
    expect: *goes
    violates: [is-replaced]
