# https://github.com/openshift/machine-config-operator/pull/4475
name: update-lifts-user-cordon
description: A pool update takes a node that an administrator has cordoned, and uncordons it.
duration: 15m

pools:
  - {name: worker, manager: mco, replicas: 3, maxUnavailable: 2}

steps:
  - {at: 3s, cordon: worker-1}
  - {at: 10s, rollout: worker}

expect:
  - {name: is-skipped, never: {node: worker-1, rebooting: true}}
  - {name: others-update, eventually: {node: worker-3, drain-applied: uncordon}}

cases:
  - {name: before, policy: {switches: {skip-cordoned-nodes: off}}, violates: [user-cordon-kept, is-skipped]}
  - {name: after, violates: [converges]} # the pool waits for the user
