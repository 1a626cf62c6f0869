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
        PROBE(process->sim, "autoscaler/taint-conflicts");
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
    UPSTREAM(&autoscaler->process, "cleanUpIfRequired");
    const Snapshot *snapshot = &autoscaler->snapshot;
    snapshot_update(autoscaler);
    const ListedNode *listed = NULL;
    FOR_EACH_ENTRY (name, listed, &snapshot->nodes)
        if (listed->membership == MEMBER_LISTED && listed->standing == NODE_DELETED) {
            PROBE(autoscaler->process.sim, "autoscaler/restart-reopens-node");
            clean_taint(autoscaler, &listed->node, TAINT_TO_BE_DELETED);
        }
    if (flag_of(&autoscaler->process, FLAG_MAX_BULK_SOFT_TAINT_COUNT) == 0)
        FOR_EACH_NAME (name, &snapshot->sets[NODES_SOFT_TAINTED])
            clean_taint(autoscaler, &snapshot_find(autoscaler, name)->node,
                        TAINT_DELETION_CANDIDATE);
}

typedef struct {
    int64_t writes;
    Time deadline;
} WriteBudget;

// Gives the soft taint to the nodes that are in `among` but not in `except`, or takes it from them.
static void set_soft_taints(Autoscaler *autoscaler, WriteBudget *budget, const Table *among,
                            const Table *except, bool present) {
    for (Name name = {0, 0}; name.owner < among->owners; name = (Name){name.owner + 1, 0})
        for (; (name.number = series_next_outside(&among->series[name.owner],
                                                  table_series(except, name.owner), name.number)) !=
               SERIES_END;
             name.number++) {
            const ListedNode *listed = snapshot_find(autoscaler, name);
            if (listed->membership != MEMBER_LISTED || listed->standing == NODE_DELETED ||
                is_replaced(autoscaler, listed))
                continue;
            if (budget->writes-- <= 0 || process_now(&autoscaler->process) >= budget->deadline)
                return;
            write_taint(autoscaler, listed->node, TAINT_DELETION_CANDIDATE, present);
        }
}

void update_soft_taints(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "UpdateSoftDeletionTaints");
    WriteBudget budget = {flag_of(process, FLAG_MAX_BULK_SOFT_TAINT_COUNT),
                          process_now(process) + flag_of(process, FLAG_MAX_BULK_SOFT_TAINT_TIME)};
    const Table *tainted = &autoscaler->snapshot.sets[NODES_SOFT_TAINTED];
    set_soft_taints(autoscaler, &budget, tainted, &autoscaler->unneeded, false);
    set_soft_taints(autoscaler, &budget, &autoscaler->unneeded, tainted, true);
}
