# https://github.com/gardener/machine-controller-manager/pull/1087
# A set deletes what was marked no later than its scaler time, so a later mark could outrun that.
name: machine-listed-twice
description: A machine is listed again, with a later time, before the set has acted on its first mark.
duration: 10m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 59s, pause: {controller: machineset, for: 1m}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {at: 61s, scale-up: {pool: worker, by: 1}}
  - {at: 90s, annotate: {pool: worker, trigger-deletion: "worker-2~{now}"}}

expect:
  - {name: chosen-machine-goes, at-end: {machine: worker-2, exists: false}}

cases:
  - {name: latest-mark, policy: {switches: {keep-first-mark-time: off}}, violates: [chosen-machine-goes, no-stranded-cordon]}
  - {name: first-mark}
