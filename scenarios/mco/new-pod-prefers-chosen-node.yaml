# https://github.com/openshift/machine-config-operator/blob/7ff337a4f/pkg/controller/node/node_controller.go
# Read from source. A node loses the UpdateInProgress taint when it is chosen, not when it is done.
name: new-pod-prefers-chosen-node
description: A node that is uncordoned in mid-drain is the only one without a taint, so a new pod goes there.
duration: 20m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 1}

steps:
  - {at: 10s, rollout: worker}
  - {when: {node: worker-1, unschedulable: true}, after: 4s, uncordon: worker-1}
  - {at: 28s, scale-workload: {name: web, replicas: 2}}

cases:
  - {name: recordon-on-retry, policy: {mco: recordon-on-retry}, violates: [drained-before-disruption]}
  - {name: recordon-after-drain, policy: {mco: recordon-after-drain}}
