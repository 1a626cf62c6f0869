# Beyond the reach of https://github.com/openshift/machine-config-operator/pull/6028: the drain is over.
# The node was empty when the reboot began, so no built-in check objects.
name: uncordon-during-reboot
description: A user uncordons a rebooting node that still looks Ready, and a pod is bound to it.
duration: 12m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {when: {node: worker-1, rebooting: true}, after: 9s, uncordon: worker-1}
  - {when: {node: worker-1, rebooting: true}, after: 12s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: reboots-empty, never: {node: "*", rebooting: true, pods: "> 0"}}

cases:
  - {name: upstream, violates: [reboots-empty]}
  - {name: taint, policy: {switches: {taint-while-drained: on}}}
