# https://github.com/openshift/machine-config-operator/pull/6028
# The drain lists pods once and succeeds at its first attempt, so cordoning on a retry does not help.
name: uncordon-mid-drain
description: A user uncordons a node while its pod shuts down, and a new pod lands on it.
duration: 12m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {when: {node: worker-1, unschedulable: true}, after: 4s, uncordon: worker-1}
  - {at: 28s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: reboots-empty, never: {node: "*", rebooting: true, pods: "> 0"}}

cases:
  - {name: no-recordon, policy: {mco: no-recordon}, violates: [drained-before-disruption, reboots-empty]}
  - {name: recordon-on-retry, policy: {mco: recordon-on-retry}, violates: [drained-before-disruption, reboots-empty]}
  - {name: recordon-after-drain, policy: {mco: recordon-after-drain}, schedules: 20}
