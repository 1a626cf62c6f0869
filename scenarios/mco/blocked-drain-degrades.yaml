# https://github.com/openshift/machine-config-operator/blob/7ff337a4f/pkg/daemon/drain.go
# No bug: after an hour the daemon turns Degraded, but the drain goes on.
name: blocked-drain-degrades
description: A budget blocks a drain for over an hour, and the update resumes once it allows an eviction.
duration: 90m
checks: {converges: 80m}

pools:
  - {name: worker, manager: mco, replicas: 2}
workloads:
  - {name: web, replicas: 2, pdb: {minAvailable: 2}}

steps:
  - {at: 10s, rollout: worker}
  - {at: 65m, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: waits, never: {node: "*", rebooting: true}, within: 65m}
  - {name: resumes, at-end: {node: "*", current-config: 2}}
