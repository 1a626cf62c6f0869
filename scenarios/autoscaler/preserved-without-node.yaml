# https://github.com/gardener/autoscaler/pull/425
# Without a Node there is nothing to carry scale-down-disabled, so the provider must ask the Machine.
name: preserved-without-node
description: A machine whose node does not join is preserved for diagnosis, and removed as unregistered.
duration: 19m
autoscaler: {defaults: binary}

pools:
  - {name: worker, replicas: 0, min: 0, max: 1, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 0s, join-fault: {for: 1m}}
  - {at: 5m, annotate: {machine: worker-1, preserve: now}}

expect:
  - {name: machine-is-kept, always: {machine: worker-1, deleting: false}}

cases:
  - {name: before, policy: {switches: {spare-preserved-machines: off}}, violates: [machine-is-kept, preservation-honoured]}
  - {name: after}
