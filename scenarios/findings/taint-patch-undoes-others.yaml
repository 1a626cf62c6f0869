# https://github.com/openshift/machine-config-operator/blob/7ff337a4f/pkg/controller/node/node_controller.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# setUpdateInProgressTaint and removeUpdateInProgressTaint read a node and send a strategic merge
# patch without a resource version. Taints have no merge key, so the patch replaces the list: a
# taint that came between the two requests is lost, and one that went is back. It needs no fault.
name: taint-patch-undoes-others
description: A user taints a node while the pool controller does, and the user's taint is lost.
duration: 10m
policy: {mco: recordon-after-drain}

pools:
  - {name: worker, manager: mco, replicas: 2}

steps:
  - {at: 1m, rollout: worker}

expect:
  - {name: taint-stays, at-end: {node: worker-2, taints: has example.com/maintenance}}

cases:
  - {name: apart, add-steps: [{at: 1m, taint: {node: worker-2, key: example.com/maintenance}}]}
  - name: together
    add-steps: [{at: 65.15s, taint: {node: worker-2, key: example.com/maintenance}}]
    violates: [taint-stays]
  - name: hardened
    policy: {mco: hardened}
    add-steps: [{at: 65.15s, taint: {node: worker-2, key: example.com/maintenance}}]
