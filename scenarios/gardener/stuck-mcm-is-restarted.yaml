# https://github.com/gardener/gardener/blob/b312835d/extensions/pkg/controller/worker/genericactuator/actuator_reconcile.go
# If a deployment has no set of its class after the five minutes' wait, the worker controller deletes MCM's pod.
name: stuck-mcm-is-restarted
description: MCM's watch hangs as a rollout begins, and the worker controller restarts it.
duration: 20m

pools:
  - {name: worker, replicas: 1}

steps:
  - {at: 50s, lag: {process: mcm, kind: pool, by: 1h, for: 20s}}
  - {at: 1m, rollout: worker}
  - {id: reconcile, at: 1m, reconcile-shoot: true}

expect:
  - {name: rollout-begins, eventually: {machineset: worker-r2, exists: true}, within: 7m}

cases:
  - {name: reconciled}
  - {name: left-alone, skip-steps: [reconcile], violates: [rollout-begins]}
