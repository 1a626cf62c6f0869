// The check `user-cordon-kept`.
#include "model/checks/monitor.h"

typedef struct {
    Monitor monitor;
    Table cordoned; // the set of nodes that a user has cordoned since they were last open
} UserCordons;

static void user_cordoned(Monitor *monitor, Name node) {
    table_ensure(&CONTAINER_OF(monitor, UserCordons, monitor)->cordoned, monitor_arena(monitor),
                 node);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || !before->spec.unschedulable ||
        (after != NULL && after->spec.unschedulable))
        return;
    bool wanted = monitor_forget(monitor, &CONTAINER_OF(monitor, UserCordons, monitor)->cordoned,
                                 change->name);
    if (after == NULL || !actor_may_be_controller(change->actor))
        return;
    if (before->spec.cordoned_by == ACTOR_USER) {
        monitor_report(monitor, monitor_blame(monitor, REASON_USER_CORDON_LIFTED, change));
    } else if (wanted) {
        Violation violation = monitor_blame(monitor, REASON_SHARED_CORDON_LIFTED, change);
        violation.unavoidable = true; // a second cordon leaves no trace in the API
        monitor_report(monitor, violation);
    }
}

const Checker checker_USER_CORDON_KEPT = {
    .size = sizeof(UserCordons),
    .changed = {[KIND_NODE] = node_changed},
    .user_cordoned = user_cordoned,
};
