# The race of https://github.com/openshift/machine-config-operator/pull/5276, in MCM.
# Refused evictions are repeated within one attempt, which never cordons again. Only a budget that
# allows no eviction at all fails the attempt, and the next one restores the cordon.
name: deletion-uncordon-blocked-drain
description: A user uncordons a node while a budget holds up its drain.
duration: 15m

pools:
  - {name: worker, replicas: 2, podsPerNode: 3, drainTimeout: 8m}

steps:
  - {at: 60s, delete-machine: worker-1}
  - {id: uncordon, at: 100s, uncordon: worker-1}

expect:
  - {name: cordoned-again, eventually: {node: worker-1, unschedulable: true}, after: uncordon}

cases:
  - name: one-long-attempt
    workloads: [{name: web, replicas: 6, startupTime: 33s, pdb: {maxUnavailable: 1}}]
    violates: [drained-before-disruption, budget-respected, cordoned-again]
  - name: repeated-attempts
    workloads: [{name: web, replicas: 6, pdb: {maxUnavailable: 0}}]
