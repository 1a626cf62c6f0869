# https://github.com/gardener/machine-controller-manager/pull/1087
name: each-machine-deleted-once
description: A Failed machine is also the victim of a scale-down.
duration: 20m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 70s, fail-node: worker-2}
  - {at: 11m, pause: {controller: machineset, for: 2m}}
  - {at: 12m, scale: {pool: worker, replicas: 2}}

expect:
  - {name: one-request, at-end: {request: delete, kind: machine, actor: machineset, count: 1}}

cases:
  - {name: two-batches, policy: {switches: {delete-in-one-batch: off}}, violates: [one-request]}
  - {name: one-batch}
