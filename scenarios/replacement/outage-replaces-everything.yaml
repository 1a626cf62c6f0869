# https://github.com/gardener/machine-controller-manager/issues/354
# https://github.com/gardener/machine-controller-manager/pull/683
name: outage-replaces-everything
description: All kubelets lose the API server for longer than the health timeout.
duration: 40m
defaults: binary # see gardener/watchdog for what Gardener does

pools:
  - {name: worker, replicas: 5}

steps:
  - {at: 70s, fail-node: worker-1}
  - {at: 70s, fail-node: worker-2}
  - {at: 70s, fail-node: worker-3}
  - {at: 70s, fail-node: worker-4}
  - {at: 70s, fail-node: worker-5}

expect:
  - {name: one-goes-at-a-time, never: {machine: "*", deleting: true, count: "> 1"}}
  - {name: pool-recovers, at-end: {machine: "*", phase: Running, count: 5}}

cases:
  - name: before
    policy: {switches: {one-replacement-at-a-time: off}}
    violates: [one-replacement-at-a-time, one-goes-at-a-time]
    may-violate: [no-wasted-machine]
  - {name: after}
