// drained-before-disruption
#include "model/checks/force.h"

typedef struct {
    Judge judge;
    Table uncordons; // of Time: when a user last opened a node that was on its way to a disruption
    Table forced;    // the set of nodes whose in-place drain was allowed force when it ended
} Disruptions;

static Table *uncordons(Judge *judge) {
    return &CONTAINER_OF(judge, Disruptions, judge)->uncordons;
}

// One that was evicted while it still waited for its volume has nothing to lose.
static bool is_at_risk(const Court *court, const Pod *pod) {
    return !court->spec->workloads[pod->meta.name.owner].daemon_set &&
           (pod->meta.deleted == NO_STAMP || pod->status.started || pod->spec.volume == 0);
}

// Also gives the one that arrived last.
static int32_t count_at_risk(const Court *court, Name node, Name *last) {
    const NodeLoad *load = store_node_load(court->truth, node);
    int32_t count = 0;
    for (uint32_t i = 0; i < load->count; i++) {
        if (is_at_risk(court, store_pod(court->truth, load->pods[i]))) {
            *last = load->pods[i];
            count++;
        }
    }
    return count;
}

static void convict_if_occupied(Judge *judge, const Change *change, const Node *node,
                                const char *deed) {
    Name pod = {0, 0};
    int32_t count = count_at_risk(judge->court, change->name, &pod);
    if (count == 0)
        return;
    const Time *uncordoned = table_find(uncordons(judge), change->name);
    Reason reason = uncordoned != NULL         ? REASON_DISRUPTED_AFTER_UNCORDON
                    : node->spec.unschedulable ? REASON_DISRUPTED_CLOSED
                                               : REASON_DISRUPTED_OPEN;
    Violation violation = judge_blame(judge, reason, change);
    violation.kind = KIND_NODE;
    violation.deed = deed;
    violation.other_kind = KIND_POD;
    violation.other = pod;
    violation.amount = count;
    violation.time_taken = uncordoned != NULL ? judge_now(judge) - *uncordoned : 0;
    judge_convict(judge, violation);
}

static void vm_changed(Judge *judge, const Change *change) {
    const Node *node = force_unduly_used_on(judge->court, change);
    if (node != NULL)
        convict_if_occupied(judge, change, node, "deleted the VM of");
}

static bool awaits_disruption(const Court *court, const Node *node) {
    const Machine *machine = store_machine(court->truth, node->meta.name);
    return node_is_being_reconfigured(node) || node->tags.update_selected ||
           node_has_taint(node, TAINT_TO_BE_DELETED) ||
           (machine != NULL && machine->meta.deleted != NO_STAMP);
}

static void track_uncordon(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (change->actor == ACTOR_USER && before->spec.unschedulable && !after->spec.unschedulable)
        *(Time *)table_ensure(uncordons(judge), judge_arena(judge), change->name) =
            judge_now(judge);
    if (table_has(uncordons(judge), change->name) && !awaits_disruption(judge->court, after))
        judge_forget(judge, uncordons(judge), change->name);
}

// The drain's start is gone from the node by the time that the update begins.
static bool begins_unforced_update(Judge *judge, const Node *before, const Node *after) {
    InPlaceReason from = before->status.conditions.in_place, to = after->status.conditions.in_place;
    Table *forced = &CONTAINER_OF(judge, Disruptions, judge)->forced;
    if (from == IN_PLACE_SELECTED && to != from && force_is_allowed(judge->court, before))
        table_ensure(forced, judge_arena(judge), after->meta.name);
    return to == IN_PLACE_READY && to != from && !judge_forget(judge, forced, after->meta.name);
}

static void node_changed(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || after == NULL) {
        judge_forget(judge, uncordons(judge), change->name);
        judge_forget(judge, &CONTAINER_OF(judge, Disruptions, judge)->forced, change->name);
        return;
    }
    track_uncordon(judge, change);
    bool updates = begins_unforced_update(judge, before, after);
    bool reboots = after->status.rebooting && !before->status.rebooting;
    if ((updates || reboots) && actor_is_controller(change->actor) && node_is_ready(after))
        convict_if_occupied(judge, change, after,
                            reboots ? "rebooted" : "began the in-place update of");
}

static void start(Judge *judge) {
    *uncordons(judge) = TABLE_OF(Time);
}

const Checker checker_DRAINED_BEFORE_DISRUPTION = {
    .size = sizeof(Disruptions),
    .start = start,
    .changed = {[KIND_VM] = vm_changed, [KIND_NODE] = node_changed},
};
