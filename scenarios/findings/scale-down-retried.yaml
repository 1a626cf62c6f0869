# https://github.com/gardener/autoscaler/blob/machine-controller-manager-provider/cluster-autoscaler/cloudprovider/mcm/mcm_manager.go
# Found by `explore`. Confirmed on the real controllers: 24 of 24 runs.
# It survives Gardener's defaults.
# scaleDownMachineDeployment retries after 5 s, and tells a repeat only by the name in trigger-
# deletion-by-mcm. By then MCM has deleted the machine and dropped the name, so the replicas fall
# twice, here below the pool's minimum.
name: scale-down-retried
description: The answer to the autoscaler's scale-down is lost, and a second node goes.
duration: 10m
policy: {mcm: pr-1119, autoscaler: gen3}
autoscaler: {flags: {scale-down-unneeded-time: 1m}}

pools:
  - {name: worker, replicas: 3, min: 2, max: 5, capacity: {cpu: 4}}

cases:
  - {name: plain}
  - name: answer-lost
    schedule: [{fail: after, actor: autoscaler, verb: update, kind: pool, name: worker}]
    violates: [scale-down-removes-chosen]
