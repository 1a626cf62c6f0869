// The machine controller's part in an in-place update. The node's InPlaceUpdate condition goes from
// candidate to selected, drained and ready; the node's agent then updates it and labels the result.
#include "model/mcm/nodeops.h"
#include "model/mcm/provider/drain.h"

// The reason that the node's labels call for.
static InPlaceReason reason_by_labels(const Node *node) {
    InPlaceReason reason = node->status.conditions.in_place;
    UpdateResult result = node->labels.update_result;
    if (reason == IN_PLACE_NONE || (reason == IN_PLACE_SUCCESSFUL && result == UPDATE_RESULT_NONE))
        return IN_PLACE_CANDIDATE;
    if (node->labels.update_selected &&
        (reason == IN_PLACE_CANDIDATE || reason == IN_PLACE_SELECTED))
        return IN_PLACE_SELECTED;
    if (result == UPDATE_RESULT_NONE)
        return reason;
    return result == UPDATE_RESULT_SUCCESSFUL ? IN_PLACE_SUCCESSFUL : IN_PLACE_FAILED;
}

Retry track_update_labels(Process *process, const Machine *machine) {
    UPSTREAM(process, "updateNodeConditionBasedOnLabel");
    Node node;
    ApiError error = lister_get(process, machine->meta.name, &node);
    if (error != API_OK)
        return error == API_NOT_FOUND ? CARRY_ON : SHORT_RETRY;
    if (!node.labels.update_candidate || reason_by_labels(&node) == node.status.conditions.in_place)
        return CARRY_ON;
    condition_set_in_place(&node.status.conditions, reason_by_labels(&node),
                           process_stamp(process));
    return carry_on_unless(client_update_status(process, &node));
}

static ApiError set_reason(Process *process, Name name, InPlaceReason reason) {
    NodeCondition condition = {
        .type = CONDITION_IN_PLACE_UPDATE, .status = STATUS_TRUE, .in_place = reason};
    return node_set_condition(process, name, condition, &(Node){0});
}

static Retry begin_update(Process *process, const Machine *machine) {
    UPSTREAM(process, "updateMachineStatusAndNodeCondition");
    Name name = machine->meta.name;
    Machine clone = *machine;
    set_phase(process, &clone, PHASE_IN_PLACE_UPDATING, OPERATION_IN_PLACE_UPDATE,
              STATE_PROCESSING);
    clone.status.preserved_until = NO_STAMP;
    lister_edit(process, &clone.meta); // upstream changes the cache's own copy
    if (client_update_status(process, &clone) == API_CONFLICT)
        return CONFLICT_RETRY;
    if (client_call(process, VERB_GET, KIND_NODE, name, NULL) != API_OK ||
        set_reason(process, name, IN_PLACE_DRAINED) != API_OK)
        return SHORT_RETRY;
    return CARRY_ON;
}

static Retry drain_for_update(Process *process, const Machine *machine) {
    UPSTREAM(process, "drainNodeForInPlace");
    Node cached;
    bool selected = lister_get(process, machine->meta.name, &cached) == API_OK &&
                    cached.status.conditions.in_place == IN_PLACE_SELECTED;
    Drain attempt =
        plan_drain(process, machine, selected ? cached.status.conditions.in_place_since : NO_STAMP,
                   machine->labels.force_drain);
    if (run_drain(&attempt, CLOSE_BY_CORDON) == API_OK)
        return begin_update(process, machine);
    return retry_after(record_operation(
        process, machine, (Operation){OPERATION_DRAIN, STATE_PROCESSING, NEXT_DRAIN, CLOUD_OK},
        &machine->status));
}

// Reads the node live on every pass, in-place pool or not.
Retry update_in_place(Process *process, const Machine *machine) {
    UPSTREAM(process, "inPlaceUpdate");
    Name name = machine->meta.name;
    Node node;
    ApiError error = client_get(process, name, &node);
    if (error != API_OK)
        return error == API_NOT_FOUND ? CARRY_ON : SHORT_RETRY;
    if (node.status.conditions.in_place == IN_PLACE_SELECTED) {
        Retry retry = drain_for_update(process, machine);
        if (retry != CARRY_ON)
            return retry;
        if (client_get(process, name, &node) != API_OK)
            return SHORT_RETRY;
    }
    if (node.status.conditions.in_place == IN_PLACE_DRAINED)
        return set_reason(process, name, IN_PLACE_READY) == API_OK ? MEDIUM_RETRY : SHORT_RETRY;
    return node.status.conditions.in_place == IN_PLACE_READY ? MEDIUM_RETRY : CARRY_ON;
}
