# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# The set reads its count live, and finds it full, while its cached machine lacks the annotation that it
# has just written.
name: auto-preserve-own-write
description: A set auto-preserves a machine, and deletes that very machine in its next pass.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3, autoPreserveFailedMachineMax: 1}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 70s, fail-node: worker-2}

expect:
  - {name: is-kept, at-end: {machine: worker-2, preserved: true}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 714s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}]
    violates: [preservation-honoured, is-kept]
    may-violate: [no-wasted-machine] # the same lag makes the set create the replacement twice
