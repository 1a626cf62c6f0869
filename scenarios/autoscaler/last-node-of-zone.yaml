# https://github.com/kubernetes/autoscaler/blob/cluster-autoscaler-release-1.34/cluster-autoscaler/simulator/cluster.go
# While the node stays in the simulation, its zone counts as empty, and no other may take its pod.
name: last-node-of-zone
description: A spread constraint keeps a zone's last node, although the pods would fit without it.
duration: 5m
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: a, zone: a, replicas: 1, min: 1, max: 1, capacity: {cpu: 4}}
  - {name: b, zone: b, replicas: 1, min: 0, max: 1, capacity: {cpu: 4}}
workloads:
  - name: web
    replicas: 2
    requests: {cpu: 1}
    topologySpreadConstraints:
      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}

expect:
  - {name: node-goes, eventually: {pool: b, replicas: 0}, within: 2m}

cases:
  - {name: before, policy: {switches: {simulate-without-node: off}}, violates: [node-goes]}
  - {name: after}
