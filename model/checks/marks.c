// The check `no-leftover-mark`. A later rollout or scale-down may still take a mark away, so only
// the end of the steps shows that one is left for good.
#include "model/checks/autoscaling.h"

// A machine and its node share a name, and so an entry. Each mark has its REASON_LEFT_ row.
typedef enum {
    MARK_PRIORITY,
    MARK_FINALIZER,
    MARK_SCALE_DOWN_DISABLED,
    MARK_ROLLOUT_TAINT,
    MARK_UPDATE_TAINT,
    MARK_SOFT_TAINT,
    MARK_COUNT
} Mark;

_Static_assert(REASON_LEFT_PRIORITY + MARK_SOFT_TAINT == REASON_LEFT_SOFT_TAINT, "in one order");

typedef uint8_t Marks; // a set
#define MARK_IF(condition, mark) ((condition) ? 1U << (mark) : 0U)

typedef struct {
    Marks marks;  // those that a controller has set
    Time touched; // when the machine, the node or its pods last changed
    Blame blames[MARK_COUNT];
} Marked;

typedef struct {
    Time touched;
    bool listed_by_user; // who last added to its deletion list
} PoolNews;

typedef struct {
    Monitor monitor;
    Table marked;
    PoolNews *pools;
    Time scaled_up_at;
    Ability ability;
} Leftovers;

static Leftovers *state_of(Monitor *monitor) {
    return CONTAINER_OF(monitor, Leftovers, monitor);
}

// A finalizer is in the way only of a Node that is to go.
static Marks marks_of(const Object *object) {
    if (object == NULL)
        return 0;
    if (object->kind == KIND_MACHINE)
        return MARK_IF(as_machine(object)->annotations.priority == PRIORITY_DELETE_FIRST,
                       MARK_PRIORITY);
    const Node *node = as_node(object);
    return (Marks)(MARK_IF(object->finalizer && object->deleted != NO_STAMP, MARK_FINALIZER) |
                   MARK_IF(node->annotations.scale_down_disabled &&
                               node->annotations.scale_down_disabled_by_mcm,
                           MARK_SCALE_DOWN_DISABLED) |
                   MARK_IF(node_has_taint(node, TAINT_PREFER_NO_SCHEDULE), MARK_ROLLOUT_TAINT) |
                   MARK_IF(node_has_taint(node, TAINT_UPDATE_IN_PROGRESS), MARK_UPDATE_TAINT) |
                   MARK_IF(node_has_taint(node, TAINT_DELETION_CANDIDATE), MARK_SOFT_TAINT));
}

// A closed node is for no-stranded-cordon to judge, one without a Machine for no-leak, and a pool
// that never settles for converges.
static bool has_purpose(const CheckContext *context, Name name, Mark mark) {
    const Machine *machine = store_machine(context->truth, name);
    const Node *node = store_node(context->truth, name);
    const Pool *pool = store_pool(context->truth, name_of_owner(name));
    if (pool == NULL)
        return true;
    const PoolCensus *counts = &context->census.pools[name.owner];
    if (!is_managed_by_mcm(context->spec, name))
        return counts->outdated_nodes > 0;
    if (machine == NULL || machine->meta.deleted != NO_STAMP)
        return true;
    if (mark == MARK_FINALIZER)
        return false;
    if (counts->settled_since == UNSETTLED)
        return true;
    bool rolling = pool->spec.paused || census_outdated_machines(&context->census, name.owner) > 0;
    if (mark == MARK_PRIORITY)
        return rolling || (node != NULL && !node_is_open(context->spec, node));
    if (mark == MARK_SOFT_TAINT)
        return !context->spec->autoscaler || node_has_taint(node, TAINT_TO_BE_DELETED) ||
               autoscaling_may_have_stopped(context) ||
               autoscaling_candidacy(context, node) != NO_CANDIDATE;
    return rolling || (mark == MARK_SCALE_DOWN_DISABLED && machine_is_preserved(machine));
}

// MARK_COUNT if each has a purpose.
static Mark first_idle_mark(Monitor *monitor, Name name) {
    const Marked *marked = table_find(&state_of(monitor)->marked, name);
    for (Mark mark = 0; marked != NULL && mark < MARK_COUNT; mark++)
        if ((marked->marks >> mark & 1) != 0 && !has_purpose(monitor->context, name, mark))
            return mark;
    return MARK_COUNT;
}

static bool is_resolved(Monitor *monitor, Suspicion *suspicion) {
    Name name = suspicion->violation.name;
    Mark mark = first_idle_mark(monitor, name);
    if (mark != MARK_COUNT &&
        (mark != MARK_SOFT_TAINT || state_of(monitor)->ability.since <= suspicion->violation.time))
        return false;
    monitor_dismiss(monitor, name);
    return true;
}

static void touch(Monitor *monitor, Name name) {
    Marked *marked = table_find(&state_of(monitor)->marked, name);
    if (marked != NULL)
        marked->touched = monitor_now(monitor);
    Suspicion *suspicion = monitor_suspicion(monitor, name);
    if (suspicion != NULL)
        is_resolved(monitor, suspicion);
}

// A priority that a user has asked for, by listing the machine, is the user's.
static bool is_controllers(Monitor *monitor, const Change *change, Mark mark) {
    if (mark == MARK_PRIORITY && state_of(monitor)->pools[change->name.owner].listed_by_user)
        return false;
    return mark == MARK_FINALIZER || actor_may_be_controller(change->actor);
}

static void changed(Monitor *monitor, const Change *change) {
    Table *table = &state_of(monitor)->marked;
    Marks before = marks_of(change->before), after = marks_of(change->after);
    if (before != after) {
        Marked *marked = table_ensure(table, monitor_arena(monitor), change->name);
        marked->marks &= (Marks) ~(before & ~after);
        for (Mark mark = 0; mark < MARK_COUNT; mark++) {
            if (((after & ~before) >> mark & 1) != 0 && is_controllers(monitor, change, mark)) {
                marked->marks |= (Marks)(1U << mark);
                marked->blames[mark] = monitor_blame_of(monitor, change);
            }
        }
        if (marked->marks == 0)
            monitor_forget(monitor, table, change->name);
    }
    touch(monitor, change->name);
}

static void node_changed(Monitor *monitor, const Change *change) {
    ability_note_node(&state_of(monitor)->ability, monitor, change);
    changed(monitor, change);
}

static void pod_changed(Monitor *monitor, const Change *change) {
    if (monitor->context->spec->autoscaler && change_moves_pod(change))
        touch(monitor, change_pod_node(change));
}

static void pool_changed(Monitor *monitor, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    PoolNews *news = &state_of(monitor)->pools[change->name.owner];
    news->touched = monitor_now(monitor);
    if (after != NULL && actor_info[change->actor].process != PROCESS_MCM &&
        after->annotations.shared.trigger_deletion !=
            (before != NULL ? before->annotations.shared.trigger_deletion : NULL))
        news->listed_by_user = !actor_is_controller(change->actor);
    if (change_is_scale_up(change))
        state_of(monitor)->scaled_up_at = monitor_now(monitor);
}

static void suspect(Monitor *monitor, Name name, const Marked *marked, Mark mark) {
    const CheckContext *context = monitor->context;
    const Leftovers *state = state_of(monitor);
    Time since = GREATER(marked->touched, state->pools[name.owner].touched);
    since = GREATER(since, context->census.pools[name.owner].settled_since);
    if (mark == MARK_SOFT_TAINT)
        since = GREATER(since, state->ability.since);
    // Older autoscalers leave the soft taint alone while they cool down.
    if (mark == MARK_SOFT_TAINT && state->scaled_up_at >= 0)
        since = GREATER(since, state->scaled_up_at + context->policy->flags[FLAG_DELAY_AFTER_ADD]);
    Violation violation =
        violation_of((Reason)(REASON_LEFT_PRIORITY + mark),
                     mark == MARK_PRIORITY ? KIND_MACHINE : KIND_NODE, name, marked->blames[mark]);
    monitor_suspect_from(monitor, violation, since,
                         mark == MARK_SOFT_TAINT ? autoscaling_margin(monitor) : monitor->limit);
    // The check's clock is not known for the past, so all of the time that it has stood is made up.
    Suspicion *suspicion = monitor_suspicion(monitor, name);
    suspicion->since -= GREATER(monitor_now(monitor) - since - monitor->stalled, 0);
    suspicion_judge(suspicion);
}

static void steps_ended(Monitor *monitor) {
    const Marked *marked;
    FOR_EACH_ENTRY (name, marked, &state_of(monitor)->marked) {
        Mark mark = first_idle_mark(monitor, name);
        if (mark != MARK_COUNT)
            suspect(monitor, name, marked, mark);
    }
}

static void start(Monitor *monitor) {
    Leftovers *state = state_of(monitor);
    state->marked = TABLE_OF(Marked);
    state->scaled_up_at = -1;
    state->pools =
        ARENA_ARRAY(monitor_arena(monitor), PoolNews, monitor->context->spec->pool_count);
    monitor_review(monitor, KIND_POOL);
    monitor_review(monitor, KIND_MACHINE);
    monitor_review(monitor, KIND_NODE);
}

const Checker checker_NO_LEFTOVER_MARK = {
    .size = sizeof(Leftovers),
    .responsible = SCALING_ACTORS | ACTOR_BIT(ACTOR_MACHINE) | ACTOR_BIT(ACTOR_CONFIG_POOL) |
                   ACTOR_BIT(ACTOR_AUTOSCALER),
    .start = start,
    .changed = {[KIND_POOL] = pool_changed,
                [KIND_MACHINE] = changed,
                [KIND_NODE] = node_changed,
                [KIND_POD] = pod_changed},
    .excuse = is_resolved,
    .steps_ended = steps_ended,
};
