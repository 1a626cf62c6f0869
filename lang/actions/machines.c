// What users do to machines, and states in which a machine may start.
#include "lang/actions/table.h"

// With `since`, the machine controller has taken the first step, so that its set no longer counts
// it.
static bool delete_machine(ActionCall *call) {
    if (!action_delete(call))
        return false;
    const Machine *deleting = store_machine(&call->api->truth, call->name);
    if (deleting == NULL || (call->arguments->since == 0 && call->arguments->choice == 0))
        return true;
    Machine machine = *deleting;
    machine.meta.deleted = machine.status.updated_at = machine.status.operation_at =
        stamp_at(call->sim->now - call->arguments->since);
    machine.status.phase = PHASE_TERMINATING;
    machine.status.preserved_until = NO_STAMP;
    machine.status.operation =
        (Operation){OPERATION_DELETE, STATE_PROCESSING,
                    (DeletionStep)(NEXT_GET_VM_STATUS + call->arguments->choice), CLOUD_OK};
    api_put(call->api, ACTOR_TERMINATION, &machine.meta);
    return true;
}

static bool set_phase(ActionCall *call) {
    MachineStatus *status = &call->object.machine.status;
    Time now = call->sim->now;
    status->phase = call->arguments->phase;
    status->updated_at = status->operation_at = stamp_at(now - call->arguments->since);
    if (call->arguments->config.preserve_timeout > 0)
        status->preserved_until = stamp_at(now + call->arguments->config.preserve_timeout);
    return true;
}

// clang-format off
const Action machine_actions[] = {
    {"delete-machine", KEYS(MACHINE, MAY_HAVE("since", key_duration, since, "It has been Terminating this long; meant for `initial`."),
                            MAY_HAVE("step", key_choice, choice, "What its deletion does next; likewise.",
                                     .words = "get-vm-status|drain|delete-attachments|delete-vm|remove-node-finalizer|delete-node|remove-finalizer")),
     ACTS_ON_EACH, delete_machine, .meaning = "As kubectl, so finalizers hold it.", .needs_mcm = true},
    {"set-phase", KEYS(MACHINE, NEEDS("phase", key_phase, phase, "The phase."),
                       MAY_HAVE("since", key_duration, since, "How long ago the machine entered it."),
                       MAY_HAVE("preserved-for", key_duration, config.preserve_timeout, "Also sets a preservation expiry, this far ahead.")),
     EDITS_EACH, set_phase, .meaning = "Writes a machine's status; meant for `initial`.", .needs_mcm = true},
    {0},
};
// clang-format on
