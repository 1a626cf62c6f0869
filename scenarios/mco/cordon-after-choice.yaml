# A window that https://github.com/openshift/machine-config-operator/pull/4475 leaves open.
# A cordon that is kept uses up maxUnavailable, so the pool then waits for the user.
name: cordon-after-choice
description: A user cordons a node just after the pool chose it, and the update ends by uncordoning it.
duration: 12m

pools:
  - {name: worker, manager: mco, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {when: {node: worker-1, drain-requested: drain}, after: 2s, cordon: worker-1}

expect:
  - {name: stays-cordoned, at-end: {node: worker-1, cordoned-by: user}}

cases:
  - {name: upstream, violates: [user-cordon-kept, stays-cordoned]}
  - {name: field-manager, policy: {switches: {keep-user-cordon: on}}, violates: [converges]}
