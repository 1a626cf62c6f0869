# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_inplace.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# syncMachineSets raises the newest set for the machines that it has beyond its replicas, while one
# is labelled as just moved. It counts a Terminating machine too, so it may raise the set twice for
# one move. The set makes a new machine, and an old one is deleted instead of being updated.
name: terminating-counts-as-updated
description: A machine is still being deleted when another ends its in-place update.
duration: 20m
policy: {mcm: pr-1119}
world: {vmDeleteTime: 3m}

pools:
  - {name: worker, replicas: 3, strategy: InPlaceUpdate}

steps:
  - {at: 1m, rollout: worker}
  - {id: deletion, when: {node: worker-2, in-place-update: ReadyForUpdate}, after: 100s, delete-machine: worker-1}
  - {at: 6m, lag: {process: mcm, kind: machine, by: 200ms, for: 1m}}

expect:
  - {name: last-is-updated, at-end: {machine: worker-3, set: worker-r2}}

cases:
  - {name: plain, skip-steps: [deletion]}
  - {name: together, violates: [last-is-updated], may-violate: [no-wasted-machine]}
  - {name: hardened, policy: {mcm: hardened}}
