# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/controller/deployment_sync.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# While the newest set wants no machine yet, FindActiveOrLatest gives scale the old one, which gets
# the pool's whole size again. It makes machines of the old template, which the rollout then takes
# back. It needs no fault.
name: scale-up-goes-to-old-set
description: A pool without surge grows as its rollout begins, and the old set makes the new machines.
duration: 20m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2, maxSurge: 0, maxUnavailable: 1}

steps:
  - {at: 1m, rollout: worker}

expect:
  - {name: old-set-only-shrinks, never: {machineset: worker-r1, replicas: 3}}

cases:
  - {name: later, add-steps: [{at: 3m, scale-up: {pool: worker, by: 1}}]}
  - name: at-the-start
    add-steps: [{at: 70s, scale-up: {pool: worker, by: 1}}]
    violates: [old-set-only-shrinks]
    may-violate: [rollout-within-bounds]
  - name: hardened
    policy: {mcm: hardened}
    add-steps: [{at: 70s, scale-up: {pool: worker, by: 1}}]
