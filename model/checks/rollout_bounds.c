// The check `rollout-within-bounds`.
//
// A controller cannot have heard of what happened a moment ago. So the bounds go by the kindest of
// the pool's recent sizes, and a machine that has only just been lost still counts as Running.
// A Failed, preserved machine holds its place by design, and so lowers the minimum.
#include "model/checks/monitor.h"

typedef struct {
    int32_t most, least; // replicas, since the pool last stood still
    WorkTime resized_at;
    int32_t losses; // of Running machines, by no set's choice; likewise
    WorkTime lost_at;
} RecentPast;

typedef struct {
    Monitor monitor;
    RecentPast *pools;
} Rollouts;

static RecentPast *recent_past(Monitor *monitor, Name name, int32_t replicas) {
    RecentPast *past = &CONTAINER_OF(monitor, Rollouts, monitor)->pools[name.owner];
    if (!monitor_is_recent(monitor, past->resized_at))
        past->most = past->least = replicas;
    if (!monitor_is_recent(monitor, past->lost_at))
        past->losses = 0;
    return past;
}

static void pool_changed(Monitor *monitor, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    if (before == NULL || after == NULL || before->spec.replicas == after->spec.replicas)
        return;
    RecentPast *past = recent_past(monitor, change->name, before->spec.replicas);
    past->most = GREATER(past->most, after->spec.replicas);
    past->least = LESSER(past->least, after->spec.replicas);
    past->resized_at = monitor_clock(monitor);
}

static int32_t most_undeleted(const PoolSpec *spec, int32_t replicas) {
    return replicas + scaled_value(spec->max_surge, replicas, ROUND_UP);
}

// Where both limits round to 0, one machine may be unavailable.
static int32_t least_running(const PoolSpec *spec, int32_t replicas) {
    int32_t unavailable = scaled_value(spec->max_unavailable, replicas, ROUND_DOWN);
    return replicas -
           (unavailable == 0 && most_undeleted(spec, replicas) == replicas ? 1 : unavailable);
}

static void report(Monitor *monitor, Reason reason, const Change *change, int32_t amount,
                   int32_t bound) {
    Violation violation = monitor_blame(monitor, reason, change);
    violation.kind = KIND_POOL;
    violation.name = name_of_owner(change->name);
    violation.other_kind = KIND_MACHINE;
    violation.other = change->name;
    violation.amount = amount;
    violation.bound = bound;
    monitor_report(monitor, violation);
}

static bool is_rolling(const CheckContext *context, const Pool *pool, const Machine *changed) {
    uint32_t owner = pool->meta.name.owner;
    return !pool->spec.paused && pool->meta.deleted == NO_STAMP &&
           (changed->labels.set != context->census.pools[owner].current_set ||
            census_outdated_machines(&context->census, owner) > 0);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    const CheckContext *context = monitor->context;
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    bool stops = object_is_undeleted(change->before) && phase_is_running(before->status.phase) &&
                 (change_deletes(change) || !phase_is_running(after->status.phase));
    if (before != NULL && !stops)
        return;
    const PoolSpec *spec = &context->spec->pools[change->name.owner];
    const Pool *pool = store_pool(context->truth, name_of_owner(change->name));
    if (pool == NULL || spec->strategy != STRATEGY_ROLLING)
        return;
    const PoolCensus *counts = &context->census.pools[change->name.owner];
    RecentPast *past = recent_past(monitor, change->name, pool->spec.replicas);
    if (before == NULL) {
        int32_t most = most_undeleted(spec, past->most);
        if (counts->undeleted > most && is_rolling(context, pool, after))
            report(monitor, REASON_ABOVE_SURGE, change, counts->undeleted, most);
    } else if (!change_is_choice_of_victim(change) ||
               before->annotations.priority == PRIORITY_DELETE_FIRST) {
        past->losses++;
        past->lost_at = monitor_clock(monitor);
    } else {
        int32_t least = least_running(spec, past->least) - counts->preserved_failed;
        if (counts->running + past->losses < least && is_rolling(context, pool, before))
            report(monitor, REASON_BELOW_AVAILABLE, change, counts->running, least);
    }
}

static void start(Monitor *monitor) {
    uint32_t count = monitor->context->spec->pool_count;
    RecentPast *pools = ARENA_ARRAY(monitor_arena(monitor), RecentPast, count);
    for (uint32_t pool = 0; pool < count; pool++)
        pools[pool].resized_at = LONG_AGO;
    CONTAINER_OF(monitor, Rollouts, monitor)->pools = pools;
}

const Checker checker_ROLLOUT_WITHIN_BOUNDS = {
    .size = sizeof(Rollouts),
    .responsible = SCALING_ACTORS,
    .start = start,
    .changed = {[KIND_POOL] = pool_changed, [KIND_MACHINE] = machine_changed},
};
