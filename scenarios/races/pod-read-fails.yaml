# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/drain/drain.go
# A failed read returns an empty pod, whose UID differs, so the drain takes the pod for gone.
name: pod-read-fails
description: The target API server is down for one poll while an evicted pod is shutting down.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 2}
workloads:
  - {name: web, replicas: 2, shutdownTime: 2m, terminationGracePeriod: 5m}

steps:
  - {at: 60s, delete-machine: worker-2}

cases:
  - {name: plain}
  - name: forced
    add-steps: [{at: 79s, api-outage: {cluster: target, for: 3s}}]
    violates: [drained-before-disruption]
