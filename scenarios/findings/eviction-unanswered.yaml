# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/drain/drain.go
# Found by `explore`. Confirmed on the real controllers: 19 of 20 runs.
# It survives Gardener's defaults.
# When an eviction returns an error, evictPodsWithPVInternal puts the pod aside for a retry and
# goes on. If the eviction took effect, two pods with volumes are down together.
name: eviction-unanswered
description: The answer to an eviction is lost, and the next pod with a volume goes at once.
duration: 15m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1}
workloads:
  - {name: db, replicas: 2, volume: true}

steps:
  - {at: 3m, delete-machine: worker-1}

expect:
  - {name: one-at-a-time, never: {pod: "*", deleting: true, count: "> 1"}}

cases:
  - {name: plain}
  - name: answer-lost
    schedule: [{fail: after, actor: termination, verb: evict, kind: pod, name: db-1}]
    violates: [one-at-a-time]
