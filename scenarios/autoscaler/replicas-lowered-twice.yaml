# https://github.com/gardener/autoscaler/issues/342
# The report does not say what prompted the second request. Here it is a restart.
name: replicas-lowered-twice
description: MCM is held up, the victims still look alive, and the autoscaler asks for them again.
duration: 30m
policy: {mcm: v0.61.2}
autoscaler:
  flags: {scale-down-unneeded-time: 10s}

pools:
  - {name: worker, replicas: 6, min: 0, max: 6, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 3}}

steps:
  - {at: 20s, pause: {controller: machinedeployment, for: 90s}}
  - {when: {pool: worker, replicas: 3}, after: 1s, restart: {process: autoscaler}}

expect:
  - {name: three-replicas-go, always: {pool: worker, replicas: ">= 3"}}

cases:
  - {name: before, policy: {autoscaler: gen1}, violates: [scale-down-removes-chosen, three-replicas-go]}
  - {name: after, policy: {autoscaler: gen2}}
