# https://github.com/gardener/machine-controller-manager/blob/54caf546e/pkg/util/provider/machinecontroller/machine.go
# Found by `explore --invent`. Read from source; not confirmed on the real controllers.
# triggerCreationFlow and machineCreateErrorHandler each write a new CurrentStatus, which lacks
# PreserveExpiryTime. The next pass preserves the machine anew, with a later expiry. It needs no fault.
# proposals/mcm-1124 mends only the second of the two.
name: creation-wipes-expiry
description: A machine is preserved while its VM is being created, and loses its expiry.
duration: 10m
policy: {mcm: pr-1119}

pools:
  - {name: worker, replicas: 1}

steps:
  - {at: 1m, scale-up: {pool: worker, by: 1}}

cases:
  - {name: after-joining, add-steps: [{at: 5m, annotate: {machine: worker-2, preserve: now}}]}
  - name: in-creation
    add-steps: [{at: 70s, annotate: {machine: worker-2, preserve: now}}]
    violates: [preservation-honoured]
  - name: hardened
    policy: {mcm: hardened}
    add-steps: [{at: 70s, annotate: {machine: worker-2, preserve: now}}]
  - name: hardened-refused
    policy: {mcm: hardened}
    add-steps:
      - {at: 1m, cloud-fault: {call: create, error: Unavailable, for: 2m}}
      - {at: 70s, annotate: {machine: worker-2, preserve: now}}
