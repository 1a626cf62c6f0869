# https://github.com/openshift/machine-config-operator/blob/7ff337a4f/pkg/daemon/daemon.go
# Read from source. A node is a candidate again as soon as it is uncordoned. Its daemon finds the newer
# config after the reboot, and asks for the next drain without an uncordon between.
name: update-follows-update
description: A node that is uncordoned in mid-update is chosen for a second rollout, and never reports the first.
duration: 15m
world: {preset: bare}

pools:
  - {name: worker, manager: mco, replicas: 1, maxUnavailable: 2}

steps:
  - {at: 10s, rollout: worker}
  - {at: 30s, uncordon: worker-1}
  - {at: 30s, rollout: worker}

expect:
  - {name: first-is-skipped, never: {node: worker-1, current-config: 2}}
  - {name: second-is-done, at-end: {node: worker-1, current-config: 3, unschedulable: false}}
