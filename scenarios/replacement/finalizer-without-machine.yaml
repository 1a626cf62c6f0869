# https://github.com/gardener/machine-controller-manager/pull/1065
name: finalizer-without-machine
description: MCM puts its finalizer on a node that has no Machine.
duration: 10m
flags: {machine-creation-timeout: 2h} # the sweep would soon take it off an older node

pools:
  - {name: worker, replicas: 1}
  - {name: other, manager: mco, replicas: 1}

steps:
  - {at: 1m, restart: {process: provider}}

expect:
  - {name: is-left-alone, never: {node: other-1, finalizer: true}}

cases:
  - {name: before, policy: {mcm: v0.61.0}, violates: [is-left-alone]}
  - {name: after, policy: {mcm: v0.61.2}}
