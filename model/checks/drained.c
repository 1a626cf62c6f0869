// drained-before-disruption
#include "model/checks/force.h"

typedef struct {
    Judge judge;
    Table uncordons; // of Time: when a user last opened a node that was on its way to a disruption
} Disruptions;

static Table *uncordons(Judge *judge) {
    return &CONTAINER_OF(judge, Disruptions, judge)->uncordons;
}

static Name first_workload_pod(const Court *court, const NodeLoad *load) {
    uint32_t i = 0;
    while (court->spec->workloads[load->pods[i].owner].daemon_set)
        i++;
    return load->pods[i];
}

static void convict_if_occupied(Judge *judge, const Change *change, const Node *node,
                                const char *deed) {
    const Court *court = judge->court;
    const NodeLoad *load = store_node_load(court->truth, change->name);
    if (load->workload_pods == 0)
        return;
    const Time *uncordoned = table_find(uncordons(judge), change->name);
    Reason reason = uncordoned != NULL         ? REASON_DISRUPTED_AFTER_UNCORDON
                    : node->spec.unschedulable ? REASON_DISRUPTED_CLOSED
                                               : REASON_DISRUPTED_OPEN;
    Violation violation = judge_blame(judge, reason, change);
    violation.kind = KIND_NODE;
    violation.deed = deed;
    violation.other_kind = KIND_POD;
    violation.other = first_workload_pod(court, load);
    violation.amount = load->workload_pods;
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
    if (table_find(uncordons(judge), change->name) != NULL &&
        !awaits_disruption(judge->court, after))
        judge_forget(judge, uncordons(judge), change->name);
}

static void node_changed(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || after == NULL) {
        judge_forget(judge, uncordons(judge), change->name);
        return;
    }
    track_uncordon(judge, change);
    if (!actor_is_controller(change->actor) || !node_is_ready(after))
        return;
    if (after->status.rebooting && !before->status.rebooting)
        convict_if_occupied(judge, change, after, "rebooted");
    else if (after->status.conditions.in_place == IN_PLACE_READY &&
             before->status.conditions.in_place != IN_PLACE_READY &&
             !force_is_allowed(judge->court, before))
        convict_if_occupied(judge, change, after, "began the in-place update of");
}

static void start(Judge *judge) {
    *uncordons(judge) = TABLE_OF(Time);
}

const Checker checker_DRAINED_BEFORE_DISRUPTION = {
    .size = sizeof(Disruptions),
    .start = start,
    .changed = {[KIND_VM] = vm_changed, [KIND_NODE] = node_changed},
};
