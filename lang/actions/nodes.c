// What users and other controllers write to nodes.
#include "lang/actions/table.h"

static bool cordon(ActionCall *call) {
    call->object.node.spec.unschedulable = true;
    api_put(call->api, call->actor, &call->object.meta);
    if (call->actor == ACTOR_USER && call->scope->checks != NULL)
        checks_note_user_cordon(call->scope->checks, call->name);
    return true;
}

static bool uncordon(ActionCall *call) {
    call->object.node.spec.unschedulable = false;
    return true;
}

static bool taint(ActionCall *call) {
    Node *node = &call->object.node;
    if (call->arguments->taint == TAINT_TO_BE_DELETED && !node_has_taint(node, TAINT_TO_BE_DELETED))
        node->spec.to_be_deleted_at = stamp_at(call->sim->now);
    node_set_taint(node, call->arguments->taint, true);
    return true;
}

// An effect belongs to the key, for the whole cluster.
static void read_effect(Reader *reader, const Doc *doc, Arguments *arguments) {
    const Doc *effect = doc_get(doc, "effect");
    bool soft = arguments->choice != 0,
         is_soft = (reader->spec->soft_taints & TAINT_BIT(arguments->taint)) != 0;
    if (effect != NULL && soft != is_soft && (is_soft || arguments->taint < TAINT_FIRST_CUSTOM))
        reader_fail(reader, effect->place,
                    "this key has the effect %s elsewhere, and can have only one",
                    is_soft ? "PreferNoSchedule" : "NoSchedule");
    if (soft)
        reader->spec->soft_taints |= TAINT_BIT(arguments->taint);
}

static bool untaint(ActionCall *call) {
    if (call->arguments->taint == TAINT_TO_BE_DELETED)
        call->object.node.spec.to_be_deleted_at = NO_STAMP;
    node_set_taint(&call->object.node, call->arguments->taint, false);
    return true;
}

static bool set_condition(ActionCall *call) {
    condition_set(&call->object.node.status.conditions, call->arguments->condition,
                  (ConditionStatus)call->arguments->choice, stamp_at(call->sim->now));
    return true;
}

// clang-format off
#define TAINT KEYS(NODE, NEEDS("key", key_taint, taint, "The taint's key."), \
                   MAY_HAVE("value", key_text, text, "Nothing reads it, since no pod has tolerations."), \
                   MAY_HAVE("effect", key_choice, choice, "By default NoSchedule.", .words = "NoSchedule|PreferNoSchedule"))

const Action node_actions[] = {
    {"delete-node", KEYS(NODE), ACTS_ON_EACH, action_delete, .meaning = "As kubectl; the kubelet does not register again."},
    {"cordon", KEYS(NODE), ACTS_ON_EACH, cordon, .meaning = "As kubectl."},
    {"uncordon", KEYS(NODE), EDITS_EACH, uncordon, .meaning = "As kubectl."},
    {"taint", TAINT, EDITS_EACH, taint, .meaning = "Adds a taint.", .read_rest = read_effect},
    {"untaint", TAINT, EDITS_EACH, untaint, .meaning = "Removes the taint that has this key."},
    {"set-condition", KEYS(NODE, NEEDS("type", key_condition_type, condition, "Such as KernelDeadlock."),
                           NEEDS("status", key_status, choice, "True, False or Unknown; null removes it.")),
     EDITS_EACH, set_condition, .meaning = "Sets a node's condition. Adds no taint."},
    {0},
};
// clang-format on
