# https://github.com/gardener/gardener/blob/b312835d/extensions/pkg/controller/worker/genericactuator/actuator_reconcile.go
# Found by `explore` and read against the source; not tried on the real controllers.
# shootIsAwake takes a list in which every deployment has 0 replicas for a Shoot that is waking, and
# deployMachineDeployment then writes the minimum, whatever it reads. A scale-up between the two is lost
# until the autoscaler repeats it. With no delay the window is one request long.
name: reconcile-undoes-scale-up
description: The autoscaler grows an empty Shoot during a reconcile, and the worker controller takes the machines back.
duration: 15m
autoscaler: {}

pools:
  - {name: worker, replicas: 0, min: 0, max: 3, capacity: {cpu: 4}}
workloads:
  - {name: web, replicas: 0, requests: {cpu: 3}}

steps:
  - {at: 60s, scale-workload: {name: web, replicas: 2}}
  - {at: 60s, reconcile-shoot: true}

expect:
  - {name: machines-stay, never: {machine: "*", deleting: true}}

cases:
  - {name: plain}
  - name: slow-read
    schedule: [{delay: 15s, actor: worker-controller, verb: get, kind: pool, name: worker}]
    violates: [machines-stay]
