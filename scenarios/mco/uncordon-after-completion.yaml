# A window that https://github.com/openshift/machine-config-operator/pull/6028 leaves open.
# The daemon compares two annotations, and never looks at the cordon or the pods.
name: uncordon-after-completion
description: A user uncordons a node after its drain is reported complete, and before the daemon polls.
duration: 12m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {when: {node: worker-1, drain-applied: drain}, after: 2s, uncordon: worker-1}
  - {when: {node: worker-1, drain-applied: drain}, after: 3s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: reboots-empty, never: {node: "*", rebooting: true, pods: "> 0"}}

cases:
  - {name: upstream, violates: [drained-before-disruption, reboots-empty]}
  - {name: daemon-confirms, policy: {switches: {daemon-confirms-drain: on}}}
