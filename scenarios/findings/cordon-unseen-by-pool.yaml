# https://github.com/openshift/machine-config-operator/blob/25d9c6dc5/pkg/controller/node/node_controller.go
# Found by `explore`. Half confirmed: one pass of the real pool controller chose the node, and the
# uncordon is in another recording. The whole was not tried. Gardener has no part in it.
# The pool controller passes over cordoned nodes by its cache. If that lacks a user's cordon, the
# node is updated, and the drain controller uncordons it afterwards.
name: cordon-unseen-by-pool
description: A user's cordon reaches the pool controller only after it has chosen the node.
duration: 10m
policy: {mco: recordon-after-drain}
world: {preset: bare}

pools:
  - {name: worker, manager: mco, replicas: 2}

steps:
  - {at: 5s, cordon: worker-1}
  - {at: 10s, rollout: worker}

cases:
  - {name: plain, violates: [converges]} # the cordon rightly holds the update up for good
  - name: forced
    add-steps: [{at: 4s, lag: {process: mco, kind: node, by: 15s, for: 2s}}]
    violates: [user-cordon-kept]
