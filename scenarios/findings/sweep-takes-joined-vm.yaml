# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine_safety.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# If updateLabels fails once, the provider ID is written only after GetMachineStatus has succeeded,
# though the node joins meanwhile. Once the machine is Failed, checkMachineClass takes its VM for an
# orphan, and deletes it undrained under a preserved machine.
name: sweep-takes-joined-vm
description: The cloud cannot report on a VM that it has made, and the sweep deletes it with its pods.
duration: 40m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1, creationTimeout: 3m, autoPreserveFailedMachineMax: 1, podsPerNode: 1}
workloads:
  - {name: web, replicas: 2}

steps:
  - {at: 1m, scale-up: {pool: worker, by: 1}}
  - {at: 70s, api-fault: {actor: machine, verb: update, kind: machine, times: 1}}
  - {id: blind, at: 70s, cloud-fault: {call: status, error: Internal, for: 35m}}

cases:
  - {name: plain, skip-steps: [blind]}
  - {name: no-status, violates: [drained-before-disruption, preservation-honoured]}
  - name: hardened # the machine still does not know its node
    policy: {mcm: hardened}
    violates: [preserved-node-drained]
