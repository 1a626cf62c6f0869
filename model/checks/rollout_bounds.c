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
    WorkTime configured_at; // when maxSurge or maxUnavailable last changed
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

static bool same_limit(IntOrPercent a, IntOrPercent b) {
    return a.value == b.value && a.percent == b.percent;
}

static void pool_changed(Monitor *monitor, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    if (before == NULL || after == NULL)
        return;
    if (!same_limit(before->spec.max_surge, after->spec.max_surge) ||
        !same_limit(before->spec.max_unavailable, after->spec.max_unavailable))
        CONTAINER_OF(monitor, Rollouts, monitor)->pools[change->name.owner].configured_at =
            monitor_clock(monitor);
    if (before->spec.replicas == after->spec.replicas)
        return;
    RecentPast *past = recent_past(monitor, change->name, before->spec.replicas);
    past->most = GREATER(past->most, after->spec.replicas);
    past->least = LESSER(past->least, after->spec.replicas);
    past->resized_at = monitor_clock(monitor);
}

static int32_t most_undeleted(const DeploymentSpec *spec, int32_t replicas) {
    return replicas + scaled_value(spec->max_surge, replicas, ROUND_UP);
}

// Where both limits round to 0, one machine may be unavailable.
static int32_t least_running(const DeploymentSpec *spec, int32_t replicas) {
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

// Whether the bounds apply. New limits take a moment to reach the controller.
static bool is_rolling(Monitor *monitor, const Pool *pool, const Machine *changed) {
    const CheckContext *context = monitor->context;
    uint32_t owner = pool->meta.name.owner;
    return !monitor_is_recent(
               monitor, CONTAINER_OF(monitor, Rollouts, monitor)->pools[owner].configured_at) &&
           !pool->spec.paused && pool->meta.deleted == NO_STAMP &&
           (changed->labels.set != context->census.pools[owner].current_set ||
            census_outdated_machines(&context->census, owner) > 0);
}

// What the zones of one pool use of a limit, and what the pool allows them together.
typedef struct {
    int32_t zones, replicas, used;
    IntOrPercent limit;
} Share;

// A count is shared out over the zones, and a percentage holds for each. What a zone uses beyond
// its own bound is its own violation.
static void add_share(Share *share, IntOrPercent limit, int32_t replicas, int32_t used,
                      int32_t own_bound) {
    share->zones++;
    share->replicas += replicas;
    share->used += GREATER(LESSER(used, own_bound), 0);
    share->limit.percent |= limit.percent;
    share->limit.value =
        limit.percent ? GREATER(share->limit.value, limit.value) : share->limit.value + limit.value;
}

// Each zone rounds its surge up, and allows one unavailable machine if its share of both is 0.
static void review_zones(Monitor *monitor, const Change *change) {
    const CheckContext *context = monitor->context;
    uint32_t worker = context->spec->pools[change->name.owner].worker;
    Share surge = {0}, unavailable = {0};
    for (uint32_t zone = worker;
         zone < context->spec->pool_count && context->spec->pools[zone].worker == worker; zone++) {
        const Pool *pool = store_pool(context->truth, (Name){zone, 0});
        if (pool == NULL)
            continue;
        const PoolCensus *counts = &context->census.pools[zone];
        const RecentPast *past = recent_past(monitor, pool->meta.name, pool->spec.replicas);
        add_share(&surge, pool->spec.max_surge, past->most, counts->undeleted - past->most,
                  most_undeleted(&pool->spec, past->most) - past->most);
        add_share(&unavailable, pool->spec.max_unavailable, past->most,
                  past->least - counts->running - past->losses - counts->preserved_failed,
                  past->least - least_running(&pool->spec, past->least));
    }
    int32_t most = scaled_value(surge.limit, surge.replicas, ROUND_UP);
    int32_t most_unavailable = scaled_value(unavailable.limit, unavailable.replicas, ROUND_DOWN);
    if (most == 0 && most_unavailable == 0)
        most_unavailable = 1;
    if (surge.zones > 1 && change->before == NULL && surge.used > most)
        report(monitor, REASON_ZONES_ABOVE_SURGE, change, surge.used, most);
    if (surge.zones > 1 && change->before != NULL && unavailable.used > most_unavailable)
        report(monitor, REASON_ZONES_BELOW_AVAILABLE, change, unavailable.used, most_unavailable);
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
        int32_t most = most_undeleted(&pool->spec, past->most);
        if (counts->undeleted <= past->most || !is_rolling(monitor, pool, after))
            return;
        if (counts->undeleted > most)
            report(monitor, REASON_ABOVE_SURGE, change, counts->undeleted, most);
        else
            review_zones(monitor, change);
    } else if (!change_is_choice_of_victim(change) ||
               before->annotations.priority == PRIORITY_DELETE_FIRST) {
        past->losses++;
        past->lost_at = monitor_clock(monitor);
    } else {
        int32_t least = least_running(&pool->spec, past->least) - counts->preserved_failed;
        int32_t serving = counts->running + past->losses;
        if (serving + counts->preserved_failed >= past->least || !is_rolling(monitor, pool, before))
            return;
        if (serving < least)
            report(monitor, REASON_BELOW_AVAILABLE, change, counts->running, least);
        else
            review_zones(monitor, change);
    }
}

static void start(Monitor *monitor) {
    uint32_t count = monitor->context->spec->pool_count;
    RecentPast *pools = ARENA_ARRAY(monitor_arena(monitor), RecentPast, count);
    // After a gap in the stream, anything may have changed a moment ago.
    WorkTime configured_at = monitor_now(monitor) > 0 ? monitor_clock(monitor) : LONG_AGO;
    for (uint32_t pool = 0; pool < count; pool++)
        pools[pool] = (RecentPast){.resized_at = LONG_AGO, .configured_at = configured_at};
    CONTAINER_OF(monitor, Rollouts, monitor)->pools = pools;
}

const Checker checker_ROLLOUT_WITHIN_BOUNDS = {
    .size = sizeof(Rollouts),
    .responsible = SCALING_ACTORS,
    .start = start,
    .changed = {[KIND_POOL] = pool_changed, [KIND_MACHINE] = machine_changed},
};
