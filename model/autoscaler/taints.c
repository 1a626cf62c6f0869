#include "model/autoscaler/taints.h"

#include "model/autoscaler/writes.h"

#define CONFLICT_RETRY_INTERVAL (750 * MILLISECOND)
#define CONFLICT_RETRY_TIMEOUT (5 * SECOND)

static void edit_taint(const Process *process, Node *node, Taint taint, bool present) {
    if (taint != TAINT_TO_BE_DELETED) {
        node_set_taint(node, taint, present);
        return;
    }
    if (present) {
        mark_to_be_deleted(node, process_stamp(process));
    } else {
        node_set_taint(node, taint, false);
        node->spec.to_be_deleted_at = NO_STAMP;
    }
    if (flag_of(process, FLAG_CORDON_BEFORE_TERMINATING))
        node->spec.unschedulable = present; // whoever cordoned it
}

// A copy that needs no change is not believed, and neither is one that conflicts.
static ApiError write_taint(Autoscaler *autoscaler, Node node, Taint taint, bool present) {
    Process *process = &autoscaler->process;
    Time deadline = process_now(process) + CONFLICT_RETRY_TIMEOUT;
    request_pass(autoscaler);
    for (bool refresh = node_has_taint(&node, taint) == present;; refresh = true) {
        ApiError error = refresh ? client_get(process, node.meta.name, &node) : API_OK;
        if (error != API_OK || node_has_taint(&node, taint) == present)
            return error;
        edit_taint(process, &node, taint, present);
        error = client_update(process, &node);
        if (error != API_CONFLICT || process_now(process) >= deadline)
            return error;
        task_sleep(process->sim, CONFLICT_RETRY_INTERVAL);
    }
}

ApiError add_taint(Autoscaler *autoscaler, const Node *node, Taint taint) {
    UPSTREAM(&autoscaler->process, "AddTaints");
    return write_taint(autoscaler, *node, taint, true);
}

ApiError clean_taint(Autoscaler *autoscaler, const Node *node, Taint taint) {
    UPSTREAM(&autoscaler->process, "CleanTaints");
    return write_taint(autoscaler, *node, taint, false);
}

void clean_up_taints(Autoscaler *autoscaler) {
    Snapshot snapshot = snapshot_take(autoscaler);
    for (size_t i = 0; i < snapshot.node_count; i++)
        if (snapshot.nodes[i].managed &&
            node_has_taint(&snapshot.nodes[i].node, TAINT_TO_BE_DELETED))
            clean_taint(autoscaler, &snapshot.nodes[i].node, TAINT_TO_BE_DELETED);
    if (flag_of(&autoscaler->process, FLAG_MAX_BULK_SOFT_TAINT_COUNT) > 0)
        return;
    for (size_t i = 0; i < snapshot.node_count; i++)
        if (node_has_taint(&snapshot.nodes[i].node, TAINT_DELETION_CANDIDATE))
            clean_taint(autoscaler, &snapshot.nodes[i].node, TAINT_DELETION_CANDIDATE);
}

static bool soft_taint_should_become(const Autoscaler *autoscaler, const ListedNode *listed,
                                     bool present) {
    return listed->managed && !listed->replaced && listed->standing != NODE_DELETED &&
           node_has_taint(&listed->node, TAINT_DELETION_CANDIDATE) != present &&
           (table_has(&autoscaler->unneeded, listed->node.meta.name)) == present;
}

void update_soft_taints(Autoscaler *autoscaler, const Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "UpdateSoftDeletionTaints");
    int64_t budget = flag_of(process, FLAG_MAX_BULK_SOFT_TAINT_COUNT);
    Time deadline = process_now(process) + flag_of(process, FLAG_MAX_BULK_SOFT_TAINT_TIME);
    static const bool lift_then_add[] = {false, true};
    for (size_t round = 0; round < COUNT_OF(lift_then_add); round++)
        for (size_t i = 0; i < snapshot->node_count; i++) {
            if (!soft_taint_should_become(autoscaler, &snapshot->nodes[i], lift_then_add[round]))
                continue;
            if (budget-- <= 0 || process_now(process) >= deadline)
                return;
            write_taint(autoscaler, snapshot->nodes[i].node, TAINT_DELETION_CANDIDATE,
                        lift_then_add[round]);
        }
}
