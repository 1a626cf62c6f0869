# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/machineset.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# manageReplicas only logs an error of terminateMachines, so the set is not queued again. Once its
# own status write has caused one more pass, the next comes with the resync, up to 10 minutes later.
name: failed-deletion-waits
description: Two requests to delete a Failed machine fail, and its replacement is minutes late.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 3}

steps:
  - {id: failure, at: 1m, fail-node: worker-2}
  - {id: fault, at: 2m, api-fault: {verb: delete, kind: machine, error: InternalError, times: 2}}

expect:
  - {name: replaced-soon, eventually: {machine: worker-4, exists: true}, after: failure, within: 13m}

cases:
  - {name: plain, skip-steps: [fault]}
  - {name: requests-fail, violates: [replaced-soon]}
  - {name: hardened, policy: {mcm: hardened}}
