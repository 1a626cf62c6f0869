// user-cordon-kept
#include "model/checks/judge.h"

typedef struct {
    Judge judge;
    Table cordoned; // the set of nodes that a user has cordoned since they were last open
} UserCordons;

static void user_cordoned(Judge *judge, Name node) {
    table_ensure(&CONTAINER_OF(judge, UserCordons, judge)->cordoned, judge_arena(judge), node);
}

static void node_changed(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || !before->spec.unschedulable ||
        (after != NULL && after->spec.unschedulable))
        return;
    bool wanted =
        judge_forget(judge, &CONTAINER_OF(judge, UserCordons, judge)->cordoned, change->name);
    if (after == NULL || !actor_is_controller(change->actor))
        return;
    if (before->spec.cordoned_by == ACTOR_USER)
        judge_convict(judge, judge_blame(judge, REASON_USER_CORDON_LIFTED, change));
    else if (wanted)
        judge_convict(judge, judge_blame(judge, REASON_SHARED_CORDON_LIFTED, change));
}

const Checker checker_USER_CORDON_KEPT = {
    .size = sizeof(UserCordons),
    .changed = {[KIND_NODE] = node_changed},
    .user_cordoned = user_cordoned,
};
