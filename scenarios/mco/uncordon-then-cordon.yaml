# A window that https://github.com/openshift/machine-config-operator/pull/6028 leaves open.
# The check after the drain finds the node cordoned. The update's end also lifts the user's cordon.
name: uncordon-then-cordon
description: A user uncordons a node and cordons it again within one drain, and a pod lands in between.
duration: 12m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {at: 25s, uncordon: worker-1}
  - {at: 28s, scale-workload: {name: web, replicas: 4}}
  - {at: 33s, cordon: worker-1}

expect:
  - {name: reboots-empty, never: {node: "*", rebooting: true, pods: "> 0"}}

cases:
  - {name: upstream, violates: [drained-before-disruption, reboots-empty, user-cordon-kept]}
  - {name: live-read, policy: {switches: {confirm-drain-live: on}}, violates: [user-cordon-kept]}
