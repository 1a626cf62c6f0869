name: new-set-not-yet-cached
description: A pass that does not yet see the new MachineSet creates it again, and takes the existing one.
duration: 20m

pools:
  - {name: worker, replicas: 2}

steps:
  - {at: 59s, lag: {process: mcm, kind: machineset, by: 1s, for: 2s}}
  - {at: 1m, rollout: worker}

expect:
  - {name: creates-again, eventually: {request: create, kind: machineset, result: AlreadyExists}}
  - {name: one-new-set, never: {machineset: "*", count: "> 2"}}
  - {name: rolls-out, at-end: {machine: "*", template: 2, phase: Running, count: 2}}

# The same late cache lets the deployment add its surge twice: see races/rollout-surge-from-status.
may-violate: [rollout-within-bounds]
