// The check `drained-before-disruption`.
#include "model/checks/force.h"

typedef struct {
    Monitor monitor;
    Table uncordons; // of Time: when a user last opened a node that was on its way to a disruption
    Table forced;    // the set of nodes whose in-place drain was allowed force when it ended
    Table dying;     // of Blame: the nodes whose VM a controller is deleting, with no harm done yet
} Disruptions;

static Table *uncordons(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Disruptions, monitor)->uncordons;
}

static Table *dying(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Disruptions, monitor)->dying;
}

// One that was evicted while it still waited for its volume has nothing to lose.
static bool is_at_risk(const CheckContext *context, const Pod *pod) {
    return !is_daemon_set_pod(context->spec, pod->meta.name) &&
           (pod->meta.deleted == NO_STAMP || pod->status.started || pod->spec.volume == 0);
}

// Also gives the one that arrived last.
static int32_t count_at_risk(const CheckContext *context, Name node, Name *last) {
    const NodeLoad *load = store_node_load(context->truth, node);
    int32_t count = 0;
    for (uint32_t i = 0; i < load->count; i++) {
        if (is_at_risk(context, store_pod(context->truth, load->pods[i]))) {
            *last = load->pods[i];
            count++;
        }
    }
    return count;
}

// Returns whether it was.
static bool report_if_occupied(Monitor *monitor, const Change *change, const Node *node,
                               Disruption action) {
    Name pod = {0, 0};
    int32_t count = count_at_risk(monitor->context, change->name, &pod);
    if (count == 0)
        return false;
    const Time *uncordoned = table_find(uncordons(monitor), change->name);
    Reason reason = uncordoned != NULL         ? REASON_DISRUPTED_AFTER_UNCORDON
                    : node->spec.unschedulable ? REASON_DISRUPTED_CLOSED
                                               : REASON_DISRUPTED_OPEN;
    Violation violation = monitor_blame(monitor, reason, change);
    violation.kind = KIND_NODE;
    violation.action = action;
    violation.other_kind = KIND_POD;
    violation.other = pod;
    violation.amount = count;
    violation.time_taken = uncordoned != NULL ? monitor_now(monitor) - *uncordoned : 0;
    monitor_report(monitor, violation);
    return true;
}

static void vm_changed(Monitor *monitor, const Change *change) {
    const Node *node = force_unduly_used_on(monitor->context, change);
    if (node != NULL && report_if_occupied(monitor, change, node, DISRUPTION_VM_DELETION))
        return;
    if (change->after == NULL)
        monitor_forget(monitor, dying(monitor), change->name);
    else if (change_deletes(change) && actor_may_be_controller(change->actor))
        *(Blame *)table_ensure(dying(monitor), monitor_arena(monitor), change->name) =
            monitor_blame_of(monitor, change);
}

// A pod that tolerates a closed node has asked for it.
static void pod_changed(Monitor *monitor, const Change *change) {
    const CheckContext *context = monitor->context;
    if (change->after == NULL || !change_moves_pod(change))
        return;
    Name name = change_pod_node(change);
    const Blame *deletion = table_find(dying(monitor), name);
    const Node *node = deletion != NULL ? store_node(context->truth, name) : NULL;
    if (node == NULL || !is_at_risk(context, as_pod(change->after)) ||
        !node_is_open(context->spec, node) || force_is_allowed(context, node))
        return;
    Violation violation = violation_of(
        table_has(uncordons(monitor), name) ? REASON_LANDED_AFTER_UNCORDON : REASON_LANDED_OPEN,
        KIND_NODE, name, *deletion);
    violation.other_kind = KIND_POD;
    violation.other = change->name;
    monitor_report(monitor, violation);
    monitor_forget(monitor, dying(monitor), name);
}

static bool awaits_disruption(const CheckContext *context, const Node *node) {
    const Machine *machine = store_machine(context->truth, node->meta.name);
    return node_is_being_reconfigured(node) || node->labels.update_selected ||
           node_has_taint(node, TAINT_TO_BE_DELETED) ||
           (machine != NULL && machine->meta.deleted != NO_STAMP);
}

static void track_uncordon(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (change->actor == ACTOR_USER && before->spec.unschedulable && !after->spec.unschedulable)
        *(Time *)table_ensure(uncordons(monitor), monitor_arena(monitor), change->name) =
            monitor_now(monitor);
    if (table_has(uncordons(monitor), change->name) && !awaits_disruption(monitor->context, after))
        monitor_forget(monitor, uncordons(monitor), change->name);
}

// The drain's start is gone from the node by the time that the update begins.
static bool begins_unforced_update(Monitor *monitor, const Node *before, const Node *after) {
    InPlaceReason from = before->status.conditions.in_place, to = after->status.conditions.in_place;
    Table *forced = &CONTAINER_OF(monitor, Disruptions, monitor)->forced;
    if (from == IN_PLACE_SELECTED && to != from && force_is_allowed(monitor->context, before))
        table_ensure(forced, monitor_arena(monitor), after->meta.name);
    return to == IN_PLACE_READY && to != from && !monitor_forget(monitor, forced, after->meta.name);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || after == NULL) {
        monitor_forget(monitor, uncordons(monitor), change->name);
        monitor_forget(monitor, &CONTAINER_OF(monitor, Disruptions, monitor)->forced, change->name);
        return;
    }
    track_uncordon(monitor, change);
    bool updates = begins_unforced_update(monitor, before, after);
    bool reboots = after->status.rebooting && !before->status.rebooting;
    if ((updates || reboots) && actor_may_be_controller(change->actor) && node_is_ready(after))
        report_if_occupied(monitor, change, after,
                           reboots ? DISRUPTION_REBOOT : DISRUPTION_IN_PLACE_UPDATE);
}

static void start(Monitor *monitor) {
    *uncordons(monitor) = TABLE_OF(Time);
    *dying(monitor) = TABLE_OF(Blame);
}

const Checker checker_DRAINED_BEFORE_DISRUPTION = {
    .size = sizeof(Disruptions),
    .start = start,
    .changed = {[KIND_VM] = vm_changed, [KIND_NODE] = node_changed, [KIND_POD] = pod_changed},
};
