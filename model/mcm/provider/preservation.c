// Deciding from the annotations whether a machine is to be preserved. An expiry has no timer: some
// later pass notices it.
#include "model/mcm/provider/preserve.h"

typedef enum { PRESERVE, STOP, STOP_AND_FORGET } Verdict;

static Verdict judge(const Process *process, const Machine *machine, Preserve value) {
    MODELS("IsMachinePreservationExpired");
    MODELS("IsPositivePreserveValue");
    if (!preserve_is_positive(value))
        return STOP;
    if (machine_preservation_expired(machine, process_now(process)))
        return STOP_AND_FORGET;
    if (value == PRESERVE_NOW || machine->status.phase == PHASE_FAILED)
        return PRESERVE;
    return value == PRESERVE_AUTO ? STOP_AND_FORGET : STOP;
}

static ApiError carry_out(Process *process, Machine *machine, Verdict verdict) {
    if (machine_preservation_expired(machine, process_now(process)))
        PROBE(process->sim, "mcm/preservation-expires");
    if (verdict == PRESERVE)
        return HOOKED(process, HOOK_PRESERVE, preserve_machine(process, machine), &machine->meta);
    return stop_preservation(process, machine,
                             verdict == STOP_AND_FORGET ? REMOVE_ANNOTATIONS : KEEP_ANNOTATIONS);
}

static ApiError reopen_cached_node(Process *process, const Machine *machine) {
    Node node;
    if (!machine->labels.has_node)
        return API_OK;
    ApiError error = lister_get(process, machine->meta.name, &node);
    return error != API_OK ? error : reopen_node(process, machine, &node, true);
}

// The Machine remembers the Node's value, and loses its own.
static void adopt_node_value(Machine *machine, Preserve node_value) {
    MODELS("getEffectivePreservationAnnotations");
    MODELS("GetEffectivePreservationAnnotations");
    machine->annotations.preserve = PRESERVE_ABSENT;
    machine->annotations.last_applied_preserve =
        node_value == PRESERVE_ABSENT ? PRESERVE_EMPTY : node_value;
}

// Before #1118. It ends by uncordoning any active machine's node, preserved or not, and fails
// while that node is missing.
static ApiError manage_every_machine(Process *process, const Machine *machine,
                                     Preserve node_value) {
    Machine adopted = *machine;
    bool by_node = machine_node_overrides(machine, node_value);
    Preserve value = by_node ? node_value : machine->annotations.preserve;
    if (by_node)
        adopt_node_value(&adopted, node_value);
    bool needs_write = !preserve_equal(adopted.annotations.last_applied_preserve,
                                       machine->annotations.last_applied_preserve);
    ApiError error = API_OK;
    if (value < PRESERVE_FIRST_INVALID) {
        Machine clone = adopted;
        Verdict verdict = judge(process, machine, value);
        needs_write &= verdict == PRESERVE || !machine_is_preserved(machine);
        error = carry_out(process, &clone, verdict);
        if (error == API_OK && machine_is_active(machine))
            error = reopen_cached_node(process, machine);
    }
    return error == API_OK && needs_write ? client_update(process, &adopted) : error;
}

static ApiError manage_bound_machine(Process *process, const Machine *machine, Preserve node_value,
                                     ApiError node_error) {
    MODELS("isMachinePreservationBound");
    MODELS("shouldAnnotationsBeUpdatedOnMachine");
    Preserve own = preserve_is_valid(machine->annotations.preserve) ? machine->annotations.preserve
                                                                    : PRESERVE_ABSENT;
    Preserve last_applied = machine->annotations.last_applied_preserve;
    bool by_node = machine_node_overrides(machine, node_value);
    if (node_value != PRESERVE_ABSENT && !preserve_is_valid(node_value))
        return API_OK;
    if (!by_node && own == PRESERVE_ABSENT && !machine_is_preserved(machine))
        return API_OK;
    if (node_error != API_OK && node_error != API_NOT_FOUND)
        return node_error;

    Machine clone = *machine;
    Verdict verdict = judge(process, machine, by_node && node_error == API_OK ? node_value : own);
    ApiError error = carry_out(process, &clone, verdict);
    if (error == API_OK && machine_is_preserved(&clone) && clone.status.phase == PHASE_RUNNING)
        error = reopen_cached_node(process, &clone);
    if (error == API_OK && by_node && verdict != STOP_AND_FORGET &&
        (own != PRESERVE_ABSENT || !preserve_equal(node_value, last_applied))) {
        adopt_node_value(&clone, node_value);
        error = client_update(process, &clone);
    }
    return ignore_not_found(error);
}

Retry manage_preservation(Process *process, const Machine *machine) {
    MODELS("getPreserveStateInfo");
    MODELS("GetPreserveStateInfo");
    MODELS("getNodePreserveAnnotationValue");
    MODELS("updatePreserveAnnotationOnMachine");
    UPSTREAM(process, "manageMachinePreservation");
    Node node;
    ApiError error =
        machine->labels.has_node ? lister_get(process, machine->meta.name, &node) : API_OK;
    Preserve node_value =
        machine->labels.has_node && error == API_OK ? node.annotations.preserve : PRESERVE_ABSENT;
    if (is_on(process, SWITCH_PRESERVATION_BOUND_ONLY))
        error = manage_bound_machine(process, machine, node_value, error);
    else if (error == API_OK || error == API_NOT_FOUND)
        error = manage_every_machine(process, machine, node_value);
    return carry_on_unless(error);
}
