name: auto-preserve-write-conflicts
description: The set's write of the auto-preserve annotation conflicts once, and is tried again.
duration: 20m

pools:
  - {name: worker, replicas: 3, autoPreserveFailedMachineMax: 1}

steps:
  - {at: 1m, fail-node: worker-2}
  - {at: 2m, api-fault: {actor: machineset, verb: update, kind: machine, error: Conflict}}

expect:
  - {name: preserved, at-end: {machine: worker-2, phase: Failed, preserved: true}}
