# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/docs/faq.md
name: random-failures
description: Nodes fail at random for a day, and MCM keeps replacing them.
duration: 24h
seed: 1
world: {meanNodeLifetime: 24h}

pools:
  - {name: worker, replicas: 10}
workloads:
  - {name: web, replicas: 10}

expect:
  - {name: some-fail, eventually: {machine: "*", phase: Failed}}
  - {name: none-lingers, never: {node: "*", ready: false}, for: 30m}

cases:
  - {name: default-timeout}
  - {name: patient, flags: {machine-health-timeout: 1h}, violates: [none-lingers]}
