# https://github.com/openshift/machine-config-operator/pull/5276
# https://github.com/openshift/machine-config-operator/pull/6028
name: uncordon-blocked-drain
description: A user uncordons a node while a budget blocks its drain; later a new replica unblocks it.
duration: 18m

pools:
  - {name: worker, manager: mco, replicas: 3}
workloads:
  - {name: web, replicas: 3, pdb: {minAvailable: 3}}

steps:
  - {at: 10s, rollout: worker}
  - {id: uncordon, at: 50s, uncordon: worker-1}
  - {at: 203s, scale-workload: {name: web, replicas: 4}}

expect:
  - {name: cordoned-again, eventually: {node: worker-1, unschedulable: true}, after: uncordon, within: 3m}
  - {name: cordoned-after-this-attempt, eventually: {node: worker-1, unschedulable: true}, after: uncordon, within: 90s}

cases:
  - name: no-recordon
    policy: {mco: no-recordon}
    violates: [drained-before-disruption, cordoned-again, cordoned-after-this-attempt]
  - {name: recordon-on-retry, policy: {mco: recordon-on-retry}, violates: [cordoned-after-this-attempt]}
  - {name: recordon-after-drain, policy: {mco: recordon-after-drain}}
