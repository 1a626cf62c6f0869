# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# transferMachinesFromOldToNewMachineSet works from the cache, so a second pass moves the same machine
# and lowers the old set again. With a short lag it is the old set that goes by its cache, and deletes
# the moved machine; `second-pass` has that mended. Read from source; not yet confirmed on the real controllers.
name: transferred-twice
description: An in-place update replaces a machine that it should have updated.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 1m, rollout: worker}
  - {id: lag, at: 2m, lag: {process: mcm, kind: machine, by: 200ms, for: 2m}}

expect:
  - {name: none-replaced, never: {request: [create, delete], kind: machine}}

cases:
  - {name: plain, skip-steps: [lag]}
  - {name: forced, violates: [none-replaced], may-violate: [no-wasted-machine]}
  - name: second-pass
    policy: {switches: {confirm-machines: on, transfer-once: off}}
    skip-steps: [lag]
    add-steps: [{at: 2m, lag: {process: mcm, kind: machine, by: 2s, for: 2m}}]
    violates: [none-replaced]
    may-violate: [no-wasted-machine]
  - {name: hardened, policy: {mcm: hardened}}
