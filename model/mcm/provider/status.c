// A machine's status, as the flows read and write it.
#include <string.h>

#include "model/mcm/provider/provider.h"

#define STATUS_REFRESH (30 * MINUTE)

// Leaves the expiry of a preservation as it is.
void set_phase(Process *process, Machine *machine, Phase phase, OperationType type,
               OperationState state) {
    MachineStatus *status = &machine->status;
    status->phase = phase;
    status->operation = (Operation){type, state, NEXT_NOTHING, CLOUD_OK};
    status->operation_at = status->updated_at = process_stamp(process);
}

// Skips a write that would only repeat a recent one (isMachineStatusSimilar).
ApiError record_operation(Process *process, const Machine *machine, Operation operation,
                          const MachineStatus *current) {
    MODELS("machineStatusUpdate");
    const MachineStatus *before = &machine->status;
    if (memcmp(&operation, &before->operation, sizeof operation) == 0 &&
        current->phase == before->phase && current->preserved_until == before->preserved_until &&
        process_since(process, before->operation_at) <= STATUS_REFRESH)
        return API_OK;
    Machine clone = *machine;
    clone.status = *current;
    clone.status.operation = operation;
    clone.status.operation_at = process_stamp(process);
    return client_update_status(process, &clone);
}

static Duration creation_timeout(const Process *process, const Machine *machine) {
    MODELS("GetEffectiveMachineCreationTimeout");
    MODELS("getEffectiveCreationTimeout");
    if (machine->annotations.effective_creation_seconds != 0 &&
        is_on(process, SWITCH_EFFECTIVE_CREATION_TIMEOUT))
        return machine->annotations.effective_creation_seconds * SECOND;
    return policy_effective(process->policy, machine->spec.config->creation_timeout,
                            FLAG_CREATION_TIMEOUT);
}

bool is_past_creation_timeout(Process *process, const Machine *machine) {
    Duration timeout =
        HOOKED(process, HOOK_CREATION_TIMEOUT, creation_timeout(process, machine), &machine->meta);
    return process_since(process, machine->meta.created) > timeout;
}

bool conditions_differ(const Conditions *a, const Conditions *b) {
    MODELS("nodeConditionsHaveChanged");
    return a->present != b->present || a->true_types != b->true_types ||
           a->false_types != b->false_types || a->in_place != b->in_place;
}

bool is_transient(CloudCode code) {
    return code == CLOUD_UNKNOWN || code == CLOUD_DEADLINE_EXCEEDED || code == CLOUD_ABORTED ||
           code == CLOUD_UNAVAILABLE;
}
