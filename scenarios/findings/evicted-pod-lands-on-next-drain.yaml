# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/drain/drain.go
# Found by `explore`. Confirmed on the real controllers: 20 of 20 runs.
# It survives Gardener's defaults.
# RunDrain lists pods from the cache right after its cordon. A pod that another drain evicted, and
# that was bound just before the cordon, is not in the cache yet and is never evicted. It needs no
# fault.
name: evicted-pod-lands-on-next-drain
description: Two machines are deleted 45 ms apart, and a pod moves from the first to the second.
duration: 10m
policy: {mcm: pr-1119}
world: {preset: bare}

pools:
  - {name: worker, replicas: 2}
workloads:
  - {name: web, replicas: 1}

steps:
  - {at: 60s, delete-machine: worker-1}

cases:
  - {name: apart, add-steps: [{at: 61s, delete-machine: worker-2}]}
  - name: close
    add-steps: [{at: 60.045s, delete-machine: worker-2}]
    violates: [drained-before-disruption]
  - name: gardener
    world: {preset: production}
    add-steps: [{at: 60.165s, delete-machine: worker-2}]
    violates: [drained-before-disruption]
