#include "model/mcm/provider/preserve.h"

#include "model/mcm/nodeops.h"
#include "model/mcm/provider/drain.h"

ApiError reopen_node(Process *process, const Machine *machine, const Node *node, bool is_due) {
    ApiError error = node_remove_taint(process, node, TAINT_PRESERVED);
    bool uncordons = is_due && !is_on(process, SWITCH_PRESERVE_BY_TAINT);
    if (error != API_OK || !node->spec.unschedulable ||
        !HOOKED(process, HOOK_UNCORDON, uncordons, &machine->meta))
        return error;
    UPSTREAM(process, "uncordonNodeIfCordoned");
    Node clone = *node;
    clone.spec.unschedulable = false;
    return client_update(process, &clone);
}

// Both restart the health timeout.
static ApiError set_expiry(Process *process, Machine *machine, Stamp expiry) {
    MODELS("setPreserveExpiryTimeOnMachine");
    MODELS("clearMachinePreserveExpiryTime");
    machine->status.preserved_until = expiry;
    machine->status.updated_at = process_stamp(process);
    return client_update_status(process, machine);
}

static ApiError drain_preserved(Process *process, const Machine *machine) {
    UPSTREAM(process, "drainPreservedNode");
    if (is_on(process, SWITCH_PRESERVE_BY_TAINT) &&
        lister_check(process, KIND_NODE, machine->meta.name) == API_NOT_FOUND)
        return API_OK;
    Drain attempt =
        plan_drain(process, machine, machine->status.updated_at, machine->labels.force_drain);
    Closing upstream =
        is_on(process, SWITCH_PRESERVE_BY_TAINT) ? CLOSE_BY_PRESERVED_TAINT : CLOSE_BY_CORDON;
    return run_drain(&attempt, choose_closing(process, machine, upstream));
}

// A drain's error counts only the first time, when it changes the condition; after that the pass
// goes on as if all were well.
static ApiError record_preservation(Process *process, const Machine *machine, Node *node,
                                    ApiError drain_error) {
    MODELS("computeNewNodePreservedCondition");
    const Conditions *before = &node->status.conditions;
    NodeCondition condition = {.type = CONDITION_PRESERVED,
                               .status = drain_error == API_OK ? STATUS_TRUE : STATUS_FALSE};
    if (machine->status.phase == PHASE_FAILED) {
        condition.preserved_drain =
            drain_error == API_OK ? PRESERVED_DRAINED : PRESERVED_DRAIN_FAILED;
        if (drain_error != API_OK)
            PROBE(process->sim, "mcm/preserved-drain-fails");
        if (before->preserved_drain == condition.preserved_drain)
            return API_OK;
    }
    ApiError error = node_set_condition(process, node->meta.name, condition, node);
    return drain_error != API_OK ? drain_error : error;
}

static ApiError preserve_node(Process *process, const Machine *machine) {
    MODELS("addCAScaleDownDisabledAnnotationOnNode");
    MODELS("shouldPreservedNodeBeDrained");
    Node node;
    ApiError error = lister_get(process, machine->meta.name, &node);
    if (error != API_OK)
        return error;
    bool needs_drain = machine->status.phase == PHASE_FAILED &&
                       node.status.conditions.preserved_drain != PRESERVED_DRAINED;
    if (condition_status(&node.status.conditions, CONDITION_PRESERVED) == STATUS_TRUE &&
        !(needs_drain && is_on(process, SWITCH_DRAIN_PRESERVED_ON_FAILURE)))
        return API_OK;
    if (!node.annotations.scale_down_disabled) {
        node.annotations.scale_down_disabled = true;
        node.annotations.scale_down_disabled_by_mcm = true;
        error = client_update(process, &node);
    }
    if (error != API_OK)
        return error;
    if (needs_drain)
        error = HOOKED(process, HOOK_DRAIN_PRESERVED, drain_preserved(process, machine),
                       &machine->meta);
    return record_preservation(process, machine, &node, error);
}

ApiError preserve_machine(Process *process, Machine *machine) {
    MODELS("getEffectiveMachinePreserveTimeout");
    UPSTREAM(process, "preserveMachine");
    ApiError error = API_OK;
    if (!machine_is_preserved(machine)) {
        Duration timeout = policy_effective(process->policy, machine->spec.config->preserve_timeout,
                                            FLAG_PRESERVE_TIMEOUT);
        error = set_expiry(process, machine, stamp_at(process_now(process) + timeout));
    }
    return error == API_OK && machine->labels.has_node ? preserve_node(process, machine) : error;
}

static ApiError release_node(Process *process, Node *node, AnnotationFate fate) {
    MODELS("removePreservationRelatedAnnotationsOnNode");
    ApiError error = node_set_condition(
        process, node->meta.name,
        (NodeCondition){.type = CONDITION_PRESERVED, .status = STATUS_FALSE}, node);
    NodeAnnotations *annotations = &node->annotations;
    bool removes = fate == REMOVE_ANNOTATIONS && !preserve_is_blank(annotations->preserve);
    if (error != API_OK || !(removes || annotations->scale_down_disabled_by_mcm))
        return error;
    if (removes)
        annotations->preserve = PRESERVE_ABSENT;
    if (annotations->scale_down_disabled_by_mcm)
        annotations->scale_down_disabled = annotations->scale_down_disabled_by_mcm = false;
    return client_update(process, node);
}

static ApiError remove_annotations(Process *process, Machine *machine) {
    MODELS("removePreserveAnnotationOnMachine");
    if (preserve_is_blank(machine->annotations.preserve) &&
        preserve_is_blank(machine->annotations.last_applied_preserve))
        return API_OK;
    machine->annotations.preserve = PRESERVE_ABSENT;
    machine->annotations.last_applied_preserve = PRESERVE_ABSENT;
    return client_update(process, machine);
}

ApiError stop_preservation(Process *process, Machine *machine, AnnotationFate annotations) {
    UPSTREAM(process, "stopPreservationIfActive");
    if (!machine_is_preserved(machine))
        return API_OK;
    bool bound_only = is_on(process, SWITCH_PRESERVATION_BOUND_ONLY);
    Node node;
    ApiError error =
        machine->labels.has_node ? lister_get(process, machine->meta.name, &node) : API_OK;
    bool has_node = machine->labels.has_node && error == API_OK;
    if (error == API_NOT_FOUND) {
        error = API_OK;
        annotations = bound_only ? annotations : KEEP_ANNOTATIONS;
    }
    if (has_node)
        error = release_node(process, &node, annotations);
    if (error == API_OK && annotations == REMOVE_ANNOTATIONS)
        error = remove_annotations(process, machine);
    if (error == API_OK && has_node)
        error = reopen_node(process, machine, &node,
                            bound_only && machine->status.phase == PHASE_RUNNING);
    return error != API_OK ? error : set_expiry(process, machine, NO_STAMP);
}
