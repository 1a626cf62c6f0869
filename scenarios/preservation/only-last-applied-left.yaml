# https://github.com/gardener/machine-controller-manager/pull/1135
# Applying a node's annotation removes the machine's own. With the Node missing, pr-1135 goes by the
# machine's, and no longer lets an unexpired expiry time protect it.
name: only-last-applied-left
description: A machine is preserved through its node's annotation, and the set's cache then lacks the Node.
duration: 40m

pools:
  - {name: worker, replicas: 3}

steps:
  - {at: 30s, annotate: {node: worker-2, preserve: when-failed}}
  - {at: 70s, fail-node: worker-2}
  - when: {machine: worker-2, preserved: true, last-applied-preserve: when-failed}
    after: 1m
    api-fault: {actor: machineset, verb: cache-get, kind: node, error: NotFound, times: 1000}

expect:
  - {name: is-kept, at-end: {machine: worker-2, preserved: true}}

cases:
  - {name: pr-1119, policy: {mcm: pr-1119}}
  - {name: pr-1135, policy: {mcm: pr-1135}, violates: [preservation-honoured, is-kept]}
