# https://github.com/gardener/machine-controller-manager/pull/1135
# The last-applied value tells the restarted controller that the missing annotation is a decision.
# From pr-1135 on, the set acts on it without waiting for the expiry time to be cleared.
name: annotation-removed-while-down
description: A user removes a preserved node's annotation while the machine controller is down.
duration: 50m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 30s, annotate: {node: worker-2, preserve: when-failed}}
  - {at: 70s, fail-node: worker-2}
  - {at: 22m, restart: {process: provider, down: 20m}}
  - {id: release, at: 23m, annotate: {node: worker-2, preserve: null}}

expect:
  - {name: is-replaced, at-end: {machine: worker-2, exists: false}}
  - {name: released-at-next-sync, eventually: {machine: worker-2, deleting: true}, after: release, within: 11m}

cases:
  - {name: before, policy: {mcm: pr-1119}, violates: [released-at-next-sync]}
  - {name: after, policy: {mcm: pr-1135}}
