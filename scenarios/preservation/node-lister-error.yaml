# https://github.com/gardener/machine-controller-manager/pull/1135
# The three designs discussed there. The last was agreed.
name: node-lister-error
description: The node lister fails, with another error than NotFound, as the set decides on two Failed machines.
duration: 30m
policy: {mcm: pr-1135}
defaults: binary # with both kubelets silent, the watchdog would stop MCM

pools:
  - {name: kept, replicas: 1}
  - {name: plain, replicas: 1}

steps:
  - {at: 30s, annotate: {machine: kept-1, preserve: when-failed}}
  - {at: 70s, fail-node: kept-1}
  - {at: 70s, fail-node: plain-1}
  - {at: 10m, api-fault: {actor: machineset, verb: cache-get, kind: node, error: InternalError, times: 1000}}

expect:
  - {name: annotated-is-kept, at-end: {machine: kept-1, preserved: true}}
  - {name: other-is-replaced, at-end: {machine: plain-1, exists: false}}

cases:
  - name: terminate
    policy: {switches: {on-node-error: terminate}}
    violates: [preservation-honoured, annotated-is-kept]
  - name: retry
    policy: {switches: {on-node-error: retry}}
    violates: [other-is-replaced]
    may-violate: [converges]
  - name: use-machine
    policy: {switches: {on-node-error: use-machine}}
