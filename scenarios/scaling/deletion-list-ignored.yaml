# https://github.com/gardener/machine-controller-manager/pull/965
# https://github.com/gardener/autoscaler/issues/350
name: deletion-list-ignored
description: An MCM that predates the deletion list picks its own victim, and the chosen node stays closed.
duration: 20m
policy: {mcm: v0.61.2, autoscaler: gen2}

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 60s, scale-down: {nodes: [worker-2]}}

expect:
  - {name: others-stay, always: {machine: worker-1, deleting: false}}

cases:
  - name: before
    policy: {switches: {deletion-annotation: off}}
    violates: [scale-down-removes-chosen, no-stranded-cordon, others-stay]
  - {name: after}
