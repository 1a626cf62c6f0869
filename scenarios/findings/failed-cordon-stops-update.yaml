# https://github.com/openshift/machine-config-operator/blob/7ff337a4f/pkg/controller/drain/drain_controller.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# syncNode drops the error of drainNode, which queues the node again only after a failed eviction.
# When cordonOrUncordonNode has used up its five tries, nothing brings another attempt.
name: failed-cordon-stops-update
description: Cordoning a node fails for three minutes, and the pool's update never goes on.
duration: 30m
policy: {mco: recordon-after-drain}

pools:
  - {name: worker, manager: mco, replicas: 2}

steps:
  - {at: 1m, rollout: worker}

cases:
  - {name: briefly, add-steps: [{at: 1m, api-fault: {actor: drain, verb: patch, kind: node, times: 4}}]}
  - name: five-times
    add-steps: [{at: 1m, api-fault: {actor: drain, verb: patch, kind: node, times: 5}}]
    violates: [converges]
  - name: hardened
    policy: {mco: hardened}
    add-steps: [{at: 1m, api-fault: {actor: drain, verb: patch, kind: node, times: 5}}]
