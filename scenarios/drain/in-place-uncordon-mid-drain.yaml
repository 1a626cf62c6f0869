# The race of https://github.com/openshift/machine-config-operator/pull/6028, in MCM's in-place drain.
name: in-place-uncordon-mid-drain
description: A user uncordons a node that is being drained for an in-place update, and new pods land on it.
duration: 20m

pools:
  - {name: worker, replicas: 2, strategy: InPlaceUpdate, maxSurge: 0, maxUnavailable: 1}
workloads:
  - {name: web, replicas: 2}

steps:
  - {at: 1m, rollout: worker}
  - {id: uncordon, when: {node: "*", unschedulable: true}, after: 5s, uncordon: $name}
  - {when: {node: "*", unschedulable: true}, after: 8s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: updated-empty, never: {node: "*", in-place-update: ReadyForUpdate, pods: "> 0"}}

cases:
  - {name: uncordoned, violates: [drained-before-disruption, updated-empty]}
  - {name: left-cordoned, skip-steps: [uncordon]}
