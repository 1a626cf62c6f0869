# https://github.com/gardener/dependency-watchdog/blob/33029cb0/internal/prober/prober.go
# With 60% of the leases expired, the prober scales MCM, the autoscaler and kube-controller-manager to zero.
name: watchdog
description: Most kubelets fall silent for half an hour, and no machine is replaced.
duration: 1h

pools:
  - {name: worker, replicas: 5}

steps:
  - {at: 1m, fail-node: [worker-1, worker-2]}
  - {id: third, at: 1m, fail-node: worker-3}
  - {at: 30m, recover-node: "worker-*"}

expect:
  - {name: none-replaced, never: {machine: "*", deleting: true}}
  - {name: all-running, at-end: {pool: worker, ready: 5}}

cases:
  - {name: three-of-five}
  - {name: two-of-five, skip-steps: [third], violates: [none-replaced]}
  - {name: without-gardener, defaults: binary, violates: [none-replaced]}
