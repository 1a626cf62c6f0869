// What users and other controllers write to nodes.
#include "lang/actions/table.h"

#define EFFECTS "NoSchedule|PreferNoSchedule|NoExecute" // in the order of TaintEffect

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

static void read_taint_step(Reader *reader, const Doc *doc, Arguments *arguments) {
    const Doc *key = doc_get(doc, "key"), *effect = doc_get(doc, "effect");
    TaintEffect wanted = (TaintEffect)arguments->choice;
    size_t own = FIND_ROW(key->text, reader->spec->taint_keys, TAINT_FIRST_CUSTOM);
    if (own < TAINT_FIRST_CUSTOM) {
        TaintEffect usual = taint_effect(reader->spec, (Taint)own);
        g_autofree char *word = words_at(EFFECTS, usual);
        if (effect != NULL && wanted != usual)
            reader_fail(reader, effect->place,
                        "controllers give this key the effect %s, and it can have only one", word);
        wanted = usual;
    }
    arguments->taint = read_whole_taint(reader, key, arguments->text, wanted);
}

static void read_untaint_step(Reader *reader, const Doc *doc, Arguments *arguments) {
    refuse_near_miss(reader, doc_get(doc, "key"), "taint key", reader->spec->taint_keys,
                     TAINT_FIRST_CUSTOM);
    arguments->text = reader_keep(reader, doc_get(doc, "key")->text);
}

// Nothing but the scenario sets a taint of its own, so one that is not there is a mistake.
static bool untaint(ActionCall *call) {
    Node *node = &call->object.node;
    const ClusterSpec *spec = call->api->spec;
    size_t first = FIND_ROW(call->arguments->text, spec->taint_keys, TAINT_CAPACITY);
    Taints taints = first < TAINT_CAPACITY ? taints_like(spec, (Taint)first) : 0;
    bool meant = first < TAINT_FIRST_CUSTOM || (node->spec.taints & taints) != 0;
    if (first == TAINT_TO_BE_DELETED)
        node->spec.to_be_deleted_at = NO_STAMP;
    node->spec.taints &= ~taints;
    return meant;
}

static bool set_condition(ActionCall *call) {
    const Arguments *arguments = call->arguments;
    Conditions *conditions = call->object.meta.kind == KIND_NODE
                                 ? &call->object.node.status.conditions
                                 : &call->object.machine.status.conditions;
    if (arguments->since > 0)
        condition_set(conditions, arguments->condition, STATUS_ABSENT, NO_STAMP);
    condition_set(conditions, arguments->condition, (ConditionStatus)arguments->choice,
                  stamp_at(call->sim->now - arguments->since));
    return true;
}

static void read_condition_step(Reader *reader, const Doc *doc, Arguments *arguments) {
    if (arguments->target.kind == KIND_COUNT)
        reader_fail(reader, doc->place, "'node' is missing here. It names the target.");
}

// clang-format off
#define TAINT KEYS(NODE, {"key", NULL, .meaning = "The taint's key.", .required = true}, \
                   MAY_HAVE("value", key_text, text, "For tolerations."), \
                   MAY_HAVE("effect", key_choice, choice, "By default NoSchedule.", .words = EFFECTS))

const Action node_actions[] = {
    {"delete-node", KEYS(NODE), ACTS_ON_EACH, action_delete, .meaning = "As kubectl; the kubelet does not register again."},
    {"cordon", KEYS(NODE), ACTS_ON_EACH, cordon, .meaning = "As kubectl."},
    {"uncordon", KEYS(NODE), EDITS_EACH, uncordon, .meaning = "As kubectl."},
    {"taint", TAINT, EDITS_EACH, taint, .meaning = "Adds a taint.", .read_rest = read_taint_step},
    {"untaint", TAINT, EDITS_EACH, untaint, .meaning = "Removes the taint that has this key.", .read_rest = read_untaint_step},
    {"set-condition", KEYS(MAY_HAVE("node", key_target, target, "The target.", .kind = KIND_NODE),
                           MAY_HAVE("machine", key_target, target, "In place of a node: its Machine's copy; meant for `initial`.", .kind = KIND_MACHINE),
                           NEEDS("type", key_condition_type, condition, "Such as KernelDeadlock."),
                           NEEDS("status", key_status, choice, "True, False or Unknown; null removes it."),
                           MAY_HAVE("since", key_duration, since, "How long ago it changed to that.")),
     EDITS_EACH, set_condition, .meaning = "Sets a node's condition. Adds no taint.", .read_rest = read_condition_step},
    {0},
};
// clang-format on
