# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_util.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# canMarkMachineFailed counts no machine with an expiry time as a replacement under way. Its comment
# means Failed ones, but a Pending one is passed over too, so the next machine is declared Failed
# before that has joined.
name: preserved-replacement-not-awaited
description: Two nodes fail, a user preserves the first one's replacement, and the second does not wait.
duration: 30m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 4}

steps:
  - {at: 1m, fail-node: [worker-1, worker-2]}
  - {id: preserve, when: {machine: worker-5, phase: Pending}, annotate: {machine: worker-5, preserve: now}}

cases:
  - {name: plain, skip-steps: [preserve]}
  - {name: preserved, violates: [one-replacement-at-a-time]}
  - {name: hardened, policy: {mcm: hardened}}
