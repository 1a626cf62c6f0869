// user-cordon-kept
#include "model/checks/judge.h"

typedef struct {
    Judge judge;
    Table doubled; // the set of nodes that a user cordoned while a controller's cordon was on them
} UserCordons;

static void user_cordoned(Judge *judge, Name node) {
    table_ensure(&CONTAINER_OF(judge, UserCordons, judge)->doubled, judge_arena(judge), node);
}

static void node_changed(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL || !before->spec.unschedulable ||
        (after != NULL && after->spec.unschedulable))
        return;
    Table *doubled = &CONTAINER_OF(judge, UserCordons, judge)->doubled;
    bool noted = table_find(doubled, change->name) != NULL;
    if (noted)
        table_remove(doubled, judge_arena(judge), change->name);
    if (after != NULL && actor_is_controller(change->actor) &&
        (noted || before->spec.cordoned_by == ACTOR_USER))
        judge_convict(judge, judge_blame(judge, REASON_USER_CORDON_LIFTED, change));
}

const Checker user_cordon_checker = {
    .size = sizeof(UserCordons),
    .changed = {[KIND_NODE] = node_changed},
    .user_cordoned = user_cordoned,
};
