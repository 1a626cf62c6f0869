// The check `drained-before-disruption`.
#include "model/checks/force.h"

typedef struct {
    Monitor monitor;
    Table uncordons; // of Time: when a user last opened a node that was on its way to a disruption
    Table forced;    // the set of nodes whose in-place drain was allowed force when it ended
} Disruptions;

static Table *uncordons(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Disruptions, monitor)->uncordons;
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

static void report_if_occupied(Monitor *monitor, const Change *change, const Node *node,
                               Disruption action) {
    Name pod = {0, 0};
    int32_t count = count_at_risk(monitor->context, change->name, &pod);
    if (count == 0)
        return;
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
}

static void vm_changed(Monitor *monitor, const Change *change) {
    const Node *node = force_unduly_used_on(monitor->context, change);
    if (node != NULL)
        report_if_occupied(monitor, change, node, DISRUPTION_VM_DELETION);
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
}

const Checker checker_DRAINED_BEFORE_DISRUPTION = {
    .size = sizeof(Disruptions),
    .start = start,
    .changed = {[KIND_VM] = vm_changed, [KIND_NODE] = node_changed},
};
