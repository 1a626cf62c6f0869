// The check `no-stranded-cordon`.
#include "model/checks/monitor.h"

// The ways in which controllers close a node, as a set.
typedef enum {
    BY_AUTOSCALER_TAINT = 1,
    BY_PRESERVED_TAINT = 2,
    BY_DRAINED_TAINT = 4,
    BY_CORDON = 8
} Closures;

typedef struct {
    Closures closures; // those that are a controller's, and that no user has adopted
    Blame blame;       // for the first
} ClosedNode;

typedef struct {
    Monitor monitor;
    Table nodes; // of ClosedNode
} StrandedCordons;

static Table *closed_nodes(Monitor *monitor) {
    return &CONTAINER_OF(monitor, StrandedCordons, monitor)->nodes;
}

static Closures closures_of(const Node *node) {
    if (node == NULL)
        return 0;
    return (node_has_taint(node, TAINT_TO_BE_DELETED) ? BY_AUTOSCALER_TAINT : 0U) |
           (node_has_taint(node, TAINT_PRESERVED) ? BY_PRESERVED_TAINT : 0U) |
           (node_has_taint(node, TAINT_DRAINED) || node_has_taint(node, TAINT_DRAINING)
                ? BY_DRAINED_TAINT
                : 0U) |
           (node->spec.unschedulable ? BY_CORDON : 0U);
}

static bool is_closed_for_a_purpose(const CheckContext *context, const Node *node,
                                    const Machine *machine) {
    if (!is_managed_by_mcm(context->spec, node->meta.name))
        return node_is_being_reconfigured(node);
    // A node that has lost its Machine is for no-leak to judge.
    return machine == NULL || machine->meta.deleted != NO_STAMP || machine_is_preserved(machine) ||
           node->meta.deleted != NO_STAMP || node->labels.update_selected;
}

static Reason reason_for(const ClosedNode *closed, const Machine *machine) {
    if ((closed->closures & BY_AUTOSCALER_TAINT) != 0 || closed->blame.actor == ACTOR_AUTOSCALER)
        return machine != NULL && machine->annotations.priority == PRIORITY_DELETE_FIRST
                   ? REASON_STRANDED_MARKED
                   : REASON_STRANDED_UNMARKED;
    return (closed->closures & BY_PRESERVED_TAINT) != 0 ? REASON_STRANDED_TAINT
                                                        : REASON_STRANDED_CORDON;
}

static void review(Monitor *monitor, Name name) {
    const ClosedNode *closed = table_find(closed_nodes(monitor), name);
    const Store *truth = monitor->context->truth;
    if (closed == NULL || is_closed_for_a_purpose(monitor->context, store_node(truth, name),
                                                  store_machine(truth, name))) {
        monitor_dismiss(monitor, name);
        return;
    }
    Reason reason = reason_for(closed, store_machine(truth, name));
    Suspicion *suspicion = monitor_suspicion(monitor, name);
    if (suspicion != NULL)
        suspicion->violation.reason = reason;
    else
        monitor_suspect(monitor, violation_of(reason, KIND_NODE, name, closed->blame),
                        monitor->limit);
}

static void keep_only(Monitor *monitor, Name name, Closures remaining) {
    ClosedNode *closed = table_find(closed_nodes(monitor), name);
    if (closed == NULL)
        return;
    closed->closures &= remaining;
    if (closed->closures == 0)
        monitor_forget(monitor, closed_nodes(monitor), name);
    review(monitor, name);
}

static void node_changed(Monitor *monitor, const Change *change) {
    Closures closures = closures_of(as_node(change->after));
    Closures added = closures & ~closures_of(as_node(change->before));
    // At the start, the node's last writer need not be who cordoned it.
    if (change->before == NULL && (added & BY_CORDON) != 0 &&
        !actor_may_be_controller(as_node(change->after)->spec.cordoned_by))
        added &= ~(Closures)BY_CORDON;
    if (added != 0 && actor_may_be_controller(change->actor)) {
        ClosedNode *closed =
            table_ensure(closed_nodes(monitor), monitor_arena(monitor), change->name);
        if (closed->closures == 0)
            closed->blame = monitor_blame_of(monitor, change);
        closed->closures |= added;
    }
    keep_only(monitor, change->name, closures);
}

static void user_cordoned(Monitor *monitor, Name node) {
    keep_only(monitor, node, BY_AUTOSCALER_TAINT | BY_PRESERVED_TAINT | BY_DRAINED_TAINT);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    if (table_has(closed_nodes(monitor), change->name))
        review(monitor, change->name);
}

// The autoscaler drains a node before anything in the API says that it is to go.
static void pod_changed(Monitor *monitor, const Change *change) {
    const Pod *pod = as_pod(change->after != NULL ? change->after : change->before);
    if (pod->meta.deleter != ACTOR_AUTOSCALER)
        return;
    Suspicion *suspicion = monitor_suspicion(monitor, pod->spec.node);
    if (suspicion != NULL && timer_is_running(&suspicion->timer))
        suspicion_renew(suspicion, monitor_clock(monitor));
}

static bool is_still_draining(Monitor *monitor, Suspicion *suspicion) {
    const Store *truth = monitor->context->truth;
    const NodeLoad *load = store_node_load(truth, suspicion->violation.name);
    for (uint32_t i = 0; i < load->count; i++) {
        if (store_pod(truth, load->pods[i])->meta.deleter == ACTOR_AUTOSCALER) {
            suspicion_renew(suspicion, monitor_clock(monitor));
            return true;
        }
    }
    return false;
}

static void start(Monitor *monitor) {
    *closed_nodes(monitor) = TABLE_OF(ClosedNode);
    monitor_review(monitor, KIND_NODE);
}

const Checker checker_NO_STRANDED_CORDON = {
    .size = sizeof(StrandedCordons),
    .responsible = SCALING_ACTORS | ACTOR_BIT(ACTOR_MACHINE) | ACTOR_BIT(ACTOR_DRAIN) |
                   ACTOR_BIT(ACTOR_AUTOSCALER),
    .start = start,
    .changed =
        {[KIND_NODE] = node_changed, [KIND_MACHINE] = machine_changed, [KIND_POD] = pod_changed},
    .user_cordoned = user_cordoned,
    .excuse = is_still_draining,
};
