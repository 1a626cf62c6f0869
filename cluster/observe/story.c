#include "cluster/observe/story.h"

#include "cluster/import/steps.h"

#include "cluster/observe/timing.h"
#include "model/objects/words.h"

// The step `scale-down` stands for a taint and a cordon that came this shortly before it.
#define ONE_ACT (5 * SECOND)

// By how much a simulation may be ahead of the history, or behind it.
#define DRIFT (10 * SECOND)

// What the autoscaler did to a node.
typedef struct {
    Time time;
    Node before, after;
    bool is_named; // in a scale-down
    bool is_told;
} Closure;

// The cloud's refusals of one call in one pool.
typedef struct {
    Period period;
    uint32_t pool;
    Verb verb;
    CloudCode error;
    bool is_over;
} Refusal;

struct Narrator {
    Observer observer;
    const Sim *sim;
    StepWriter steps;
    Stopwatch *stopwatch;
    Arena arena;
    Table templates; // of uint32_t: each pool's highest so far
    Table excused;   // the set of nodes whose VM is being deleted
    Table surpluses; // the set of sets that have more machines than replicas
    GArray *closures, *refusals;
};

static void tell(Narrator *narrator, const char *action, const Object *target, Doc *arguments) {
    write_step(&narrator->steps, action, target, arguments);
}

static bool is_listed(const DeletionList *list, Name machine) {
    for (size_t i = 0; list != NULL && i < list->count; i++)
        if (name_equal(list->entries[i].machine, machine))
            return true;
    return false;
}

// The oldest autoscalers keep no list, and then their taints tell.
static bool tell_scale_down(Narrator *narrator, const Pool *before, const Pool *after) {
    const DeletionList *old = before->annotations.shared.trigger_deletion,
                       *list = after->annotations.shared.trigger_deletion;
    guint steps = narrator->steps.list->count;
    for (size_t i = 0; list != NULL && i < list->count; i++)
        if (!is_listed(old, list->entries[i].machine))
            tell(narrator, "scale-down",
                 &(Object){.name = list->entries[i].machine, .kind = KIND_NODE}, NULL);
    for (guint i = narrator->closures->len; i-- > 0;) {
        Closure *closure = &g_array_index(narrator->closures, Closure, i);
        const Node *node = &closure->after;
        if (closure->time < narrator->sim->now - HOUR)
            break;
        if (closure->is_named || !node_has_taint(node, TAINT_TO_BE_DELETED) ||
            (list != NULL ? !is_listed(list, node->meta.name)
                          : node->meta.name.owner != after->meta.name.owner))
            continue;
        closure->is_named = true;
        closure->is_told = closure->time >= narrator->sim->now - ONE_ACT;
        if (list == NULL && !node_has_taint(&closure->before, TAINT_TO_BE_DELETED))
            tell(narrator, "scale-down", &node->meta, NULL);
    }
    return narrator->steps.list->count > steps;
}

static Doc *with_setting(Doc *map, const char *key, int64_t before, int64_t after,
                         bool is_duration) {
    if (before == after)
        return map;
    map = is_duration ? with_duration(map, key, after) : with_count(map, key, after);
    if (after == UNSET)
        doc_set(map, key, doc_new(DOC_NULL));
    return map;
}

static Doc *with_bound(Doc *map, const char *key, IntOrPercent before, IntOrPercent after) {
    g_autofree char *text = g_strdup_printf("%d%s", after.value, after.percent ? "%" : "");
    return before.value != after.value || before.percent != after.percent
               ? with_text(map, key, text)
               : map;
}

static void tell_settings(Narrator *narrator, const Pool *before, const Pool *after) {
    const DeploymentSpec *was = &before->spec, *is = &after->spec;
    const MachineConfig *old = was->config, *new = is->config;
    Doc *map = with_setting(NULL, "healthTimeout", old->health_timeout, new->health_timeout, true);
    map = with_setting(map, "creationTimeout", old->creation_timeout, new->creation_timeout, true);
    map = with_setting(map, "drainTimeout", old->drain_timeout, new->drain_timeout, true);
    map = with_setting(map, "preserveTimeout", old->preserve_timeout, new->preserve_timeout, true);
    map =
        with_setting(map, "maxEvictRetries", old->max_evict_retries, new->max_evict_retries, false);
    map = with_setting(map, "autoPreserveFailedMachineMax", was->auto_preserve_max,
                       is->auto_preserve_max, false);
    map = with_bound(map, "maxSurge", was->max_surge, is->max_surge);
    map = with_bound(map, "maxUnavailable", was->max_unavailable, is->max_unavailable);
    if (map != NULL)
        tell(narrator, "configure", &after->meta, map);
    if (was->paused != is->paused)
        tell(narrator, is->paused ? "pause-rollout" : "resume-rollout", &after->meta, NULL);
    uint32_t *highest = table_ensure(&narrator->templates, &narrator->arena, after->meta.name);
    *highest = MAX(*highest, was->template_number);
    if (is->template_number > *highest)
        tell(narrator, "rollout", &after->meta, NULL);
    else if (is->template_number != was->template_number)
        tell(narrator, "rollback", &after->meta, with_count(NULL, "template", is->template_number));
}

// MCM never changes a deployment's spec, so that is somebody else's doing, whoever seems to write.
static void tell_pool(Narrator *narrator, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    bool is_mcms = is_managed_by_mcm(narrator->steps.spec, change->name);
    if (before == NULL && is_mcms)
        tell(narrator, "add-pool", change->after, NULL);
    if (before == NULL || after == NULL)
        return;
    int32_t more = is_mcms ? after->spec.replicas - before->spec.replicas : 0;
    bool by_autoscaler = change->actor == ACTOR_AUTOSCALER;
    if (by_autoscaler && more > 0)
        tell(narrator, "scale-up", &after->meta, with_count(NULL, "by", more));
    else if (more > 0 || (more < 0 && (change->actor == ACTOR_USER ||
                                       !tell_scale_down(narrator, before, after))))
        tell(narrator, "scale", &after->meta, with_count(NULL, "replicas", after->spec.replicas));
    tell_settings(narrator, before, after);
    if (change->actor == ACTOR_USER)
        write_metadata(&narrator->steps, &before->meta, &after->meta);
    if (before->meta.deleted == NO_STAMP && after->meta.deleted != NO_STAMP && is_mcms)
        tell(narrator, "delete-pool", &after->meta, NULL);
}

// A deletion without an author was a user's, unless the set had a reason.
static void tell_machine(Narrator *narrator, const Change *change) {
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL || after == NULL)
        return;
    bool has_reason = before->status.phase == PHASE_FAILED ||
                      before->annotations.priority == PRIORITY_DELETE_FIRST ||
                      table_has(&narrator->surpluses, machine_set_name(before));
    if (change->actor == ACTOR_USER)
        write_metadata(&narrator->steps, &before->meta, &after->meta);
    if (before->meta.deleted == NO_STAMP && after->meta.deleted != NO_STAMP &&
        (change->actor == ACTOR_USER || (change->actor == ACTOR_NOBODY && !has_reason)))
        tell(narrator, "delete-machine", &after->meta, NULL);
}

static void tell_closure(Narrator *narrator, const Node *before, const Node *after) {
    if (before->spec.unschedulable != after->spec.unschedulable)
        tell(narrator, after->spec.unschedulable ? "cordon" : "uncordon", &after->meta, NULL);
    Taints of_autoscaler = TAINT_BIT(TAINT_TO_BE_DELETED) | TAINT_BIT(TAINT_DELETION_CANDIDATE);
    write_taints(&narrator->steps, before, after,
                 of_autoscaler | ~(TAINT_BIT(TAINT_FIRST_CUSTOM) - 1));
}

// The grace period counts from the last lease, so on average a node turns Unknown a little sooner.
static void tell_silence(Narrator *narrator, const Object *node) {
    Time start = narrator->sim->now - narrator->steps.spec->world.node_monitor_grace + 3 * SECOND;
    narrator->steps.now = MAX(start, 0) / SECOND * SECOND;
    tell(narrator, "fail-node", node, start < 0 ? with_duration(NULL, "since", -start) : NULL);
}

static void tell_conditions(Narrator *narrator, const Node *before, const Node *after) {
    if (table_has(&narrator->excused, after->meta.name) || before->status.rebooting)
        return;
    for (ConditionType type = CONDITION_CAPACITY; type-- > 0;) {
        ConditionStatus was = condition_status(&before->status.conditions, type),
                        is = condition_status(&after->status.conditions, type);
        bool is_mcms = type >= CONDITION_TERMINATING && type <= CONDITION_IN_PLACE_UPDATE;
        if (is_mcms ||
            (type == CONDITION_READY ? was == is : (was == STATUS_TRUE) == (is == STATUS_TRUE)))
            continue;
        if (type == CONDITION_READY && is == STATUS_UNKNOWN)
            tell_silence(narrator, &after->meta);
        else if (type == CONDITION_READY && was == STATUS_UNKNOWN)
            tell(narrator, "recover-node", &after->meta, NULL);
        else if (type != CONDITION_READY || after->labels.has_machine_name || was == STATUS_TRUE)
            write_condition(&narrator->steps, &after->meta, type, is, NO_STAMP);
    }
}

static void tell_node(Narrator *narrator, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (before == NULL)
        return;
    if (before->meta.deleted == NO_STAMP && (after == NULL || after->meta.deleted != NO_STAMP) &&
        !table_has(&narrator->excused, change->name) && change->actor <= ACTOR_WORLD &&
        is_managed_by_mcm(narrator->steps.spec,
                          change->name)) // the cloud's controller, for a lost VM
        tell(narrator, change->actor == ACTOR_WORLD ? "lose-vm" : "delete-node",
             &(Object){.name = change->name,
                       .kind = change->actor == ACTOR_WORLD ? KIND_VM : KIND_NODE},
             NULL);
    if (after == NULL)
        return;
    if (change->actor == ACTOR_AUTOSCALER)
        g_array_append_vals(narrator->closures,
                            &(Closure){narrator->steps.now, *before, *after, false, false}, 1);
    else if (change->actor <= ACTOR_USER)
        tell_closure(narrator, before, after);
    if (change->actor == ACTOR_USER ||
        (change->actor == ACTOR_NOBODY &&
         before->annotations.preserve != after->annotations.preserve))
        write_metadata(&narrator->steps, &before->meta, &after->meta);
    tell_conditions(narrator, before, after);
}

static Refusal *open_refusal(const Narrator *narrator, uint32_t pool, Verb verb) {
    for (guint i = narrator->refusals->len; i-- > 0;) {
        Refusal *refusal = &g_array_index(narrator->refusals, Refusal, i);
        if (refusal->pool == pool && refusal->verb == verb)
            return refusal->is_over ? NULL : refusal;
    }
    return NULL;
}

static void requested(Observer *observer, const Request *request) {
    Narrator *narrator = CONTAINER_OF(observer, Narrator, observer);
    Time now = narrator->sim->now;
    if (!verb_is_cloud_call(request->verb) || request->cloud_result == CLOUD_OK)
        return;
    Refusal *open = open_refusal(narrator, request->name.owner, request->verb),
            first = {{MAX(now - DRIFT, 0), now},
                     request->name.owner,
                     request->verb,
                     request->cloud_result,
                     false};
    if (open != NULL)
        open->period.to = now;
    else
        g_array_append_val(narrator->refusals, first);
}

static void note_vm(Narrator *narrator, const Change *change) {
    Refusal *refusal = open_refusal(narrator, change->name.owner,
                                    change->before == NULL ? VERB_CLOUD_CREATE : VERB_CLOUD_DELETE);
    if (refusal != NULL)
        refusal->is_over = true;
    table_mark(&narrator->excused, &narrator->arena, change->name, change->before != NULL);
}

static void changed(Observer *observer, const Change *change) {
    enum { GRAIN = 100 };
    Narrator *narrator = CONTAINER_OF(observer, Narrator, observer);
    stopwatch_take(narrator->stopwatch, change, narrator->sim->now);
    narrator->steps.now = narrator->sim->now / GRAIN * GRAIN;
    if (change->kind == KIND_POOL) {
        tell_pool(narrator, change);
    } else if (change->kind == KIND_MACHINE) {
        tell_machine(narrator, change);
    } else if (change->kind == KIND_NODE) {
        tell_node(narrator, change);
    } else if (change->kind == KIND_VM) {
        note_vm(narrator, change);
    } else if (change->kind == KIND_MACHINESET && change->after != NULL) {
        const MachineSet *set = as_machineset(change->after);
        table_mark(&narrator->surpluses, &narrator->arena, change->name,
                   set->status.counts.replicas > set->spec.replicas);
    } else if (change->kind == KIND_WORKLOAD && as_workload(change->before)->spec.replicas !=
                                                    as_workload(change->after)->spec.replicas) {
        if (as_workload(change->before)->status.budget.expected ==
            as_workload(change->after)->status.budget.expected)
            narrator->steps.now = MAX(narrator->steps.now - WORKLOAD_SETTLING, 0);
        tell(narrator, "scale-workload", change->after,
             with_count(NULL, "replicas", as_workload(change->after)->spec.replicas));
    }
}

Narrator *narrator_new(const Sim *sim, const ClusterSpec *spec) {
    Narrator *narrator = g_new(Narrator, 1);
    *narrator = (Narrator){.observer = {ALL_KINDS, changed, requested, NULL, NULL},
                           .sim = sim,
                           .steps = step_writer_new(spec, true),
                           .stopwatch = stopwatch_new(spec),
                           .templates = TABLE_OF(uint32_t),
                           .closures = g_array_new(FALSE, FALSE, sizeof(Closure)),
                           .refusals = g_array_new(FALSE, FALSE, sizeof(Refusal))};
    return narrator;
}

void narrator_free(Narrator *narrator) {
    step_writer_clear(&narrator->steps);
    stopwatch_free(narrator->stopwatch);
    arena_destroy(&narrator->arena);
    g_array_unref(narrator->closures);
    g_array_unref(narrator->refusals);
    g_free(narrator);
}

Observer *narrator_observer(Narrator *narrator) {
    return &narrator->observer;
}

static void tell_at(Narrator *narrator, Period period, const char *action, Doc *arguments,
                    const char *key) {
    narrator->steps.now = MAX(period.from, 0) / SECOND * SECOND;
    Duration length = (period.to - narrator->steps.now + SECOND - 1) / SECOND * SECOND;
    write_event(&narrator->steps, action, with_duration(arguments, key, MAX(length, SECOND)));
}

static void tell_faults(Narrator *narrator, const Excerpt *excerpt) {
    Time origin = excerpt->period.from, end = excerpt->period.to - origin;
    for (guint i = 0; i < narrator->refusals->len; i++) {
        Refusal refusal = g_array_index(narrator->refusals, Refusal, i);
        Doc *arguments =
            with_text(NULL, "call", refusal.verb == VERB_CLOUD_CREATE ? "create" : "delete");
        with_text(arguments, "error", cloud_code_words[refusal.error]);
        with_text(arguments, "pool", narrator->steps.spec->pools[refusal.pool].name);
        tell_at(narrator,
                (Period){refusal.period.from, refusal.is_over ? refusal.period.to + SECOND : end},
                "cloud-fault", arguments, "for");
    }
    g_autoptr(GArray) unjoined = stopwatch_never_joined(narrator->stopwatch, end);
    for (guint i = 0; i < unjoined->len && (excerpt->coverage->lacking & EVIDENCE_NODES) == 0;
         i++) {
        Time made = g_array_index(unjoined, Time, i);
        tell_at(narrator, (Period){made - DRIFT, made + DRIFT}, "join-fault", NULL, "for");
    }
    g_autoptr(GArray) restarts = excerpt_restarts(excerpt);
    for (guint i = 0; i < restarts->len; i++) {
        Restart restart = g_array_index(restarts, Restart, i);
        if (restart.process <= PROCESS_PROVIDER)
            tell_at(narrator, (Period){restart.down.from - origin, restart.down.to - origin},
                    "restart",
                    with_text(NULL, "process", actor_info[process_actor[restart.process]].name),
                    "down");
    }
}

void narrator_finish(Narrator *narrator, const Excerpt *excerpt, Doc *scenario) {
    tell_faults(narrator, excerpt);
    narrator->steps.actor = ACTOR_AUTOSCALER;
    for (guint i = 0; i < narrator->closures->len; i++) {
        const Closure *closure = &g_array_index(narrator->closures, Closure, i);
        narrator->steps.now = closure->time;
        if (!closure->is_told)
            tell_closure(narrator, &closure->before, &closure->after);
    }
    steps_sort(narrator->steps.list);
    stopwatch_write(narrator->stopwatch, excerpt, scenario);
    if (narrator->steps.list->count > 0)
        copy_field(scenario, "steps", narrator->steps.list);
}
