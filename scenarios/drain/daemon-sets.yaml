# https://github.com/gardener/machine-controller-manager/blob/v0.62.1/pkg/util/provider/drain/drain.go
name: daemon-sets
description: A drain evicts workload pods and leaves a DaemonSet's pod, which goes with the node.
duration: 10m

pools:
  - {name: worker, replicas: 2}
workloads:
  - {name: web, replicas: 2}
  - {name: logs, daemonSet: true}

steps:
  - {at: 1m, delete-machine: worker-1}

expect:
  - {name: web-is-evicted, eventually: {request: evict, object: "web-*", result: OK}}
  - {name: logs-is-left, never: {request: [evict, delete], object: "logs-*"}}
  - {name: one-on-each-node, at-end: {workload: logs, ready: 2}}
