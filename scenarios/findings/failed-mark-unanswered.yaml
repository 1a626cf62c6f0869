# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Found by `explore`. Confirmed on the real controllers: 12 of 20 runs.
# It survives Gardener's defaults.
# tryMarkingMachineFailed waits for its cache only if the update was answered. Otherwise it gives up
# its permit at once, and the next machine is declared Failed from a cache that lacks the first.
name: failed-mark-unanswered
description: Two nodes fail together, and the answer to the first Failed mark is lost.
duration: 20m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 2}

steps:
  - {at: 70s, fail-node: worker-1}
  - {at: 70s, fail-node: worker-2}

cases:
  - {name: plain}
  - name: answer-lost
    schedule:
      - {fail: after, actor: machine, verb: update-status, kind: machine, name: worker-1, occurrence: 2}
    violates: [one-replacement-at-a-time]
  - name: gardener
    world: {preset: production}
    pools: [{name: worker, replicas: 4}] # two of two would wake the watchdog
    schedule:
      - {fail: after, actor: machine, verb: update-status, kind: machine, name: worker-1, occurrence: 2}
    violates: [one-replacement-at-a-time]
