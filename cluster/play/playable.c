#include "cluster/play/playable.h"

#include "cluster/play/proxy.h"

Means means_of(const Action *action) {
    // clang-format off
    const char *const *const names[] = {
        [BY_KUBECTL] = (const char *const[]){
            "scale", "scale-set", "scale-up", "scale-down", "rollout", "rollback", "pause-rollout",
            "resume-rollout", "configure", "delete-machine", "delete-node", "cordon", "uncordon",
            "taint", "untaint", "set-condition", "annotate", "label", NULL},
        [BY_PROXY] = (const char *const[]){"pause", "lag", "api-fault", "api-outage", NULL},
        [BY_HOOK] = (const char *const[]){
            "fail-node", "recover-node", "reboot-node", "lose-vm", "orphan-vm", "cloud-fault",
            "join-fault", "in-place-fault", "zone-outage", "restart", "scale-workload", NULL}};
    // clang-format on
    Means means = 0;
    while (means < BY_NOTHING && !g_strv_contains(names[means], action->name))
        means++;
    return means;
}

const Doc *step_entry(const Case *c, const Step *step) {
    return doc_get(doc_item(doc_get(c->document, "steps"), (guint)(step - c->steps)),
                   step->action->name);
}

static bool is_seen(Kind kind) {
    return api_kind_modelled_as(kind) != API_KIND_COUNT;
}

static bool is_proxied(Actor actor) {
    return actor_info[actor].process < (int)PROXIED_COUNT;
}

static const char *request_why_unseen(const RequestPattern *pattern) {
    const uint32_t of_api = (1U << (VERB_EVICT + 1)) - 1;
    bool has_kind = false, has_actor = false;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        has_kind |= is_seen(kind) && pattern->names[kind].count > 0;
    for (Actor actor = 0; actor < ACTOR_COUNT; actor++) {
        if (!is_proxied(actor))
            continue;
        has_actor |= (pattern->actors >> actor & 1) != 0;
        if (((pattern->actors >> actor ^
              pattern->actors >> process_actor[actor_info[actor].process]) &
             1) != 0)
            return "the proxy cannot tell a process's controllers apart; name mcm or provider";
    }
    if (pattern->verbs == 1U << VERB_CREATE && pattern->mentions.count > 0)
        return "an object has no name yet when it is created; leave 'object' out";
    return pattern->function != NULL ? "the proxy cannot tell which function sent a request"
           : !has_kind || !has_actor || (pattern->verbs & of_api) == 0
               ? "the proxy sees only MCM's requests about pools, sets, machines, nodes and pods"
               : NULL;
}

const char *condition_why_unseen(const Condition *condition) {
    if (condition->request != NULL)
        return request_why_unseen(condition->request);
    bool is_all_seen = is_seen(condition->predicate.kind);
    for (size_t i = 0; i < condition->predicate.term_count; i++) {
        static const char *const unread[] = {"volumes", "has-volume", "disruptions-allowed", NULL};
        const Term *term = &condition->predicate.terms[i];
        is_all_seen &= is_seen(term->kind) && !term->field->truth_only &&
                       !g_strv_contains(unread, term->field->name);
    }
    return is_all_seen ? NULL
                       : "play sees no VMs, volumes, budgets, classes or tokens, nor what only the "
                         "model knows";
}

static bool has_any(const Doc *entry, const char *const *keys) {
    while (*keys != NULL && doc_get(entry, *keys) == NULL)
        keys++;
    return *keys != NULL;
}

static const char *fault_why_unplayable(const Step *step) {
    const Arguments *arguments = step->arguments;
    bool is_fault = g_str_equal(step->action->name, "api-fault");
    if (g_str_equal(step->action->name, "api-outage"))
        return NULL;
    if (!is_proxied(arguments->actor) && !(is_fault && arguments->actor == ACTOR_NOBODY))
        return "only MCM's two processes go through the proxy";
    if (is_fault && arguments->verb != VERB_COUNT &&
        (arguments->verb > VERB_EVICT || arguments->verb == VERB_DISCOVER))
        return "the proxy fails only requests about objects";
    return g_str_equal(step->action->name, "pause") || arguments->kind == KIND_COUNT ||
                   is_seen(arguments->kind)
               ? NULL
               : "the proxy leaves that kind alone";
}

static const char *step_why_unplayable(const Case *c, const Step *step, const Venue *venue) {
    const Doc *entry = step_entry(c, step);
    const char *name = step->action->name;
    if (step->when != NULL && condition_why_unseen(step->when) != NULL)
        return condition_why_unseen(step->when);
    switch (means_of(step->action)) {
    case BY_NOTHING:
        return "neither kubectl, the proxy nor a hook does that to a playground";
    case BY_HOOK:
        return venue->hook == NULL ? "kubectl cannot do that; name a command that can with --hook"
                                   : NULL;
    case BY_PROXY:
        return fault_why_unplayable(step);
    default:
        break;
    }
    if (g_str_equal(name, "configure") &&
        has_any(entry, (const char *const[]){"min", "max", "quota", "priority", NULL}))
        return "a MachineDeployment has no bounds, quota or priority";
    if (step->arguments->since > 0 ||
        (g_str_equal(name, "delete-machine") && doc_get(entry, "step") != NULL) ||
        (g_str_equal(name, "set-condition") && doc_get(entry, "machine") != NULL))
        return "it makes up a state that only a controller can bring about";
    return NULL;
}

static const char *start_why_unplayable(const Case *c) {
    if (c->initial_count > 0)
        return "play starts from healthy pools; turn 'initial' into steps";
    if (c->demands != NULL)
        return "a workload's 'demand' is not followed; use scale-workload steps";
    if (c->spec.world.mean_node_lifetime > 0)
        return "nodes do not fail at random; use fail-node steps";
    if (!policy_has_target_cluster(&c->policy))
        return "play needs a target cluster";
    for (const PoolSpec *pool = c->spec.pools; pool < c->spec.pools + c->spec.pool_count; pool++) {
        if (pool->manager != MANAGER_MCM || pool->absent)
            return "each pool must be a MachineDeployment that is there from the start";
        if (c->spec.autoscaler && pool->max != UNSET)
            return "the autoscaler's loop is not run; use scale-up and scale-down steps";
    }
    return NULL;
}

// All rollouts must be of one pool, whose classes the venue has.
static const char *rollout_why_unplayable(const Case *c, const Venue *venue, guint rollouts) {
    return c->spec.pool_count > 1 ? "a rollout is played only where there is one pool"
           : venue->classes == NULL || rollouts >= g_strv_length(venue->classes)
               ? "name one more MachineClass for the pool to change to with --class"
               : NULL;
}

bool case_check_playable(const Case *c, const Venue *venue, GError **error) {
    const char *why = start_why_unplayable(c);
    if (why != NULL)
        input_error(error, INPUT_ERROR_INVALID, (Place){.file = g_intern_string(c->scenario->path)},
                    "this cannot be played: %s", why);
    guint rollouts = 0;
    for (size_t i = 0; why == NULL && i < c->step_count; i++) {
        const Step *step = &c->steps[i];
        why = step_why_unplayable(c, step, venue);
        if (why == NULL && g_str_equal(step->action->name, "rollout"))
            why = rollout_why_unplayable(c, venue, ++rollouts);
        if (why != NULL)
            input_error(error, INPUT_ERROR_INVALID, step_entry(c, step)->key_place,
                        "the step '%s' cannot be played: %s", step->text, why);
    }
    return why == NULL;
}
