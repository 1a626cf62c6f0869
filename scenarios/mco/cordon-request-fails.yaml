# https://github.com/openshift/machine-config-operator/pull/5305
# The helper changes the cached node before it patches, so later tries find nothing to send.
name: cordon-request-fails
description: One failed cordon request makes the retries do nothing.
duration: 30m

pools:
  - {name: worker, manager: mco, replicas: 3}

steps:
  - {at: 10s, rollout: worker}
  - {at: 19s, api-outage: {cluster: both, for: 5s}}

expect:
  - {name: is-cordoned, eventually: {node: worker-1, unschedulable: true}, within: 1m}

cases:
  - {name: before, policy: {mco: no-recordon}, violates: [converges, is-cordoned]}
  - {name: after, policy: {mco: recordon-on-retry}}
