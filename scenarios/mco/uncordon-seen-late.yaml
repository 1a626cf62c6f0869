# A window that https://github.com/openshift/machine-config-operator/pull/6028 leaves open.
# The check after the drain reads the cache.
name: uncordon-seen-late
description: A user's uncordon reaches the drain controller only after the drain has ended.
duration: 12m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {at: 24s, lag: {process: mco, kind: node, by: 30s, for: 10s}}
  - {at: 25s, uncordon: worker-1}
  - {at: 28s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: reboots-empty, never: {node: "*", rebooting: true, pods: "> 0"}}

cases:
  - {name: upstream, violates: [drained-before-disruption, reboots-empty]}
  - {name: live-read, policy: {switches: {confirm-drain-live: on}}}
