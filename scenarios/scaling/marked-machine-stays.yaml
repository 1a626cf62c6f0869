# https://github.com/gardener/machine-controller-manager/issues/1078
# The set is told 2 and then 3 again before it looks. In v0.61.2 priority 1 only orders victims.
name: marked-machine-stays
description: A machine with priority 1 is never removed while the replica count matches.
duration: 30m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 59s, pause: {controller: machineset, for: 5s}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {at: 61s, scale-up: {pool: worker, by: 1}}

expect:
  - {name: mark-is-acted-on, never: {machine: "*", priority: 1}, for: 10m}

cases:
  - {name: before, policy: {mcm: v0.61.2}, violates: [no-stranded-cordon, mark-is-acted-on]}
  - {name: after, policy: {mcm: v0.61.3}}
