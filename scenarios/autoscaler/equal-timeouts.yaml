# https://github.com/gardener/autoscaler/issues/118
# Both give a node 20 minutes. The autoscaler's clock starts with its first sight of the machine,
# which the first pause puts after MCM's; the second holds the machine between Failed and deleted.
name: equal-timeouts
description: MCM declares a machine Failed just before the autoscaler removes it as unregistered.
duration: 40m
policy: {autoscaler: gen1}
autoscaler: {defaults: gardener}

pools:
  - {name: worker, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 1, requests: {cpu: 3}}

steps:
  - {at: 0s, join-fault: {for: 5m}}
  - {at: 11s, pause: {controller: autoscaler, for: 1m}}
  - {when: {machine: worker-1, phase: Failed}, pause: {controller: machineset, for: 1m}}

expect:
  - {name: replacement-runs, eventually: {workload: web, ready: 1}, within: 24m}
  - {name: demand-is-met, at-end: {workload: web, ready: 1}}

cases:
  - {name: before, policy: {switches: {spare-failed-machines: off}}, violates: [replacement-runs]}
  - {name: after}
