# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# deleteNodeObject takes NotFound from the cache as deleted, and no sweep deletes Nodes. A cloud
# controller manager would, so this world has none, and under Gardener the Node goes.
name: node-leaked
description: A scale-up is taken back shortly before its node joins.
duration: 50m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 60s, scale-up: {pool: worker, by: 1}}
  - {at: 115s, scale: {pool: worker, replicas: 3}}

expect:
  - {name: node-goes, at-end: {node: worker-4, exists: false}}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 139s, lag: {process: provider, kind: node, by: 40s, for: 2s}}]
    violates: [no-leak, node-goes]
