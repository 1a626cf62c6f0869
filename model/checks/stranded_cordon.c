// no-stranded-cordon
#include "model/checks/judge.h"

// The ways in which controllers close a node, as a set.
typedef enum {
    BY_AUTOSCALER_TAINT = 1,
    BY_PRESERVED_TAINT = 2,
    BY_DRAINED_TAINT = 4,
    BY_CORDON = 8
} Closures;

typedef struct {
    Closures closures; // those that are a controller's, and that no user has adopted
    Actor actor;       // of the first
    const char *function;
    Cause cause;
} ClosedNode;

typedef struct {
    Judge judge;
    Table nodes; // of ClosedNode
} StrandedCordons;

static Table *closed_nodes(Judge *judge) {
    return &CONTAINER_OF(judge, StrandedCordons, judge)->nodes;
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

static bool is_closed_for_a_purpose(const Court *court, const Node *node, const Machine *machine) {
    if (!is_managed_by_mcm(court->spec, node->meta.name))
        return node_is_being_reconfigured(node);
    // A node that has lost its Machine is for no-leak to judge.
    return machine == NULL || machine->meta.deleted != NO_STAMP || machine_is_preserved(machine) ||
           node->meta.deleted != NO_STAMP || node->tags.update_selected;
}

static Reason reason_for(const ClosedNode *closed, const Machine *machine) {
    if ((closed->closures & BY_AUTOSCALER_TAINT) != 0 || closed->actor == ACTOR_AUTOSCALER)
        return machine != NULL && machine->tags.priority == PRIORITY_DELETE_FIRST
                   ? REASON_STRANDED_MARKED
                   : REASON_STRANDED_UNMARKED;
    return (closed->closures & BY_PRESERVED_TAINT) != 0 ? REASON_STRANDED_TAINT
                                                        : REASON_STRANDED_CORDON;
}

static void review(Judge *judge, Name name) {
    const ClosedNode *closed = table_find(closed_nodes(judge), name);
    const Store *truth = judge->court->truth;
    if (closed == NULL || is_closed_for_a_purpose(judge->court, store_node(truth, name),
                                                  store_machine(truth, name))) {
        judge_acquit(judge, name);
        return;
    }
    Reason reason = reason_for(closed, store_machine(truth, name));
    Suspicion *suspicion = judge_suspicion(judge, name);
    if (suspicion != NULL)
        suspicion->violation.reason = reason;
    else
        judge_suspect(judge,
                      (Violation){.reason = reason,
                                  .kind = KIND_NODE,
                                  .name = name,
                                  .actor = closed->actor,
                                  .function = closed->function,
                                  .cause = closed->cause},
                      judge->limit);
}

static void keep_only(Judge *judge, Name name, Closures remaining) {
    ClosedNode *closed = table_find(closed_nodes(judge), name);
    if (closed == NULL)
        return;
    closed->closures &= remaining;
    if (closed->closures == 0)
        judge_forget(judge, closed_nodes(judge), name);
    review(judge, name);
}

static void node_changed(Judge *judge, const Change *change) {
    Closures closures = closures_of(as_node(change->after));
    Closures added = closures & ~closures_of(as_node(change->before));
    if (added != 0 && actor_is_controller(change->actor)) {
        ClosedNode *closed = table_ensure(closed_nodes(judge), judge_arena(judge), change->name);
        Violation blame = judge_blame(judge, REASON_STRANDED_CORDON, change);
        if (closed->closures == 0)
            *closed = (ClosedNode){0, blame.actor, blame.function, blame.cause};
        closed->closures |= added;
    }
    keep_only(judge, change->name, closures);
}

static void user_cordoned(Judge *judge, Name node) {
    keep_only(judge, node, BY_AUTOSCALER_TAINT | BY_PRESERVED_TAINT | BY_DRAINED_TAINT);
}

static void machine_changed(Judge *judge, const Change *change) {
    if (table_has(closed_nodes(judge), change->name))
        review(judge, change->name);
}

// The autoscaler drains a node before anything in the API says that it is to go.
static void pod_changed(Judge *judge, const Change *change) {
    const Pod *pod = as_pod(change->after != NULL ? change->after : change->before);
    if (pod->meta.deleter != ACTOR_AUTOSCALER)
        return;
    Suspicion *suspicion = judge_suspicion(judge, pod->spec.node);
    if (suspicion != NULL && timer_is_running(&suspicion->timer))
        suspicion_renew(suspicion, judge_clock(judge));
}

static bool is_still_draining(Judge *judge, Suspicion *suspicion) {
    const Store *truth = judge->court->truth;
    const NodeLoad *load = store_node_load(truth, suspicion->violation.name);
    for (uint32_t i = 0; i < load->count; i++) {
        if (store_pod(truth, load->pods[i])->meta.deleter == ACTOR_AUTOSCALER) {
            suspicion_renew(suspicion, judge_clock(judge));
            return true;
        }
    }
    return false;
}

static void start(Judge *judge) {
    *closed_nodes(judge) = TABLE_OF(ClosedNode);
    judge_review(judge, KIND_NODE);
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
