// The check `no-starved-pod`. A pool that was tried and failed is rightly left alone for a while,
// so this looks for one that has been at rest for all of the time that a pod has waited.
#include "model/checks/autoscaling.h"

// One scale-up elsewhere may fail, and be tried again, before it is another pool's turn.
enum { FAILED_SCALE_UPS_ALLOWED = 2 };

typedef struct {
    Monitor monitor;
    Ability ability;
    Duration wait; // that the autoscaler's own timers account for
} StarvedPods;

static Ability *ability_of(Monitor *monitor) {
    return &CONTAINER_OF(monitor, StarvedPods, monitor)->ability;
}

static Duration longest_wait(const CheckContext *context) {
    Duration provision = 0;
    for (uint32_t pool = 0; pool < context->spec->pool_count; pool++) {
        Duration own = autoscaling_provision_time(context, pool);
        provision = GREATER(provision, own);
    }
    return context->policy->flags[FLAG_NEW_POD_SCALE_UP_DELAY] +
           GREATER(FAILED_SCALE_UPS_ALLOWED * provision, context->policy->flags[FLAG_MAX_BACKOFF]);
}

// Names the pool that has been able to help for longest. Returns since when, or FOREVER.
static Time find_idle_pool(const CheckContext *context, const Pod *pod, Violation *violation) {
    Time longest = FOREVER;
    for (uint32_t pool = 0; pool < context->spec->pool_count; pool++) {
        Time since = context->census.pools[pool].settled_since;
        if (since != UNSETTLED && since < longest && autoscaling_room_to_grow(context, pool) > 0 &&
            autoscaling_would_help(context, pool, pod)) {
            longest = since;
            violation->other = (Name){pool, 0};
        }
    }
    return longest;
}

// Names a pool whose missing nodes the autoscaler may be counting on.
static Obstacle find_obstacle(const CheckContext *context, const Pod *pod) {
    for (uint32_t pool = 0; pool < context->spec->pool_count; pool++)
        if (context->census.pools[pool].joining > 0 && autoscaling_would_help(context, pool, pod))
            return (Obstacle){.type = OBSTACLE_AWAITED_NODE, .kind = KIND_POOL, .name = {pool, 0}};
    return (Obstacle){.type = OBSTACLE_NONE};
}

// Returns since when a pool could have grown for one of the workload's pods, or FOREVER.
static Time review(Monitor *monitor, Violation *violation) {
    const CheckContext *context = monitor->context;
    const Pod *pod = autoscaling_first_pending(context, violation->name.owner);
    Time since = pod != NULL ? find_idle_pool(context, pod, violation) : FOREVER;
    if (since == FOREVER)
        return FOREVER;
    violation->amount = table_series(&context->census.pending_pods, violation->name.owner)->count;
    violation->obstacle = find_obstacle(context, pod);
    return GREATER(since, stamp_time(pod->meta.created));
}

static bool has_time_left(Monitor *monitor, Suspicion *suspicion) {
    Violation *violation = &suspicion->violation;
    Time now = monitor_now(monitor), since = review(monitor, violation);
    // A pool that has been tried in overtime has done what it could.
    if (monitor->context->overtime && since > violation->time) {
        monitor_dismiss(monitor, violation->name);
        return true;
    }
    violation->time = LESSER(since, now); // a pool may yet come to rest, or get room
    Time able = ability_since(ability_of(monitor), monitor);
    Duration left =
        GREATER(violation->time, able) + suspicion->allowed + monitor_lag_allowance(monitor) - now;
    if (left > 0)
        suspicion_postpone(suspicion, left);
    return left > 0;
}

static void pod_changed(Monitor *monitor, const Change *change) {
    bool pending = pod_is_pending(as_pod(change->after));
    if (pending == pod_is_pending(as_pod(change->before)))
        return;
    Name workload = name_of_owner(change->name);
    if (table_series(&monitor->context->census.pending_pods, workload.owner)->count == 0) {
        monitor_dismiss(monitor, workload);
    } else if (pending && monitor_suspicion(monitor, workload) == NULL) {
        Violation violation =
            violation_of(REASON_POD_STARVED, KIND_WORKLOAD, workload,
                         (Blame){NULL, monitor->context->sim->cause, ACTOR_AUTOSCALER});
        violation.other_kind = KIND_POOL;
        monitor_suspect(monitor, violation,
                        CONTAINER_OF(monitor, StarvedPods, monitor)->wait +
                            autoscaling_margin(monitor));
    }
}

static void node_changed(Monitor *monitor, const Change *change) {
    ability_note_node(ability_of(monitor), monitor, change);
}

static void refused(Monitor *monitor, const Request *request) {
    ability_note_refusal(ability_of(monitor), monitor, request);
}

// A pod that no pool could take is no reason for overtime.
static void steps_ended(Monitor *monitor) {
    Suspicion *suspicion;
    FOR_EACH_ENTRY (name, suspicion, &monitor->suspicions) {
        suspicion->violation.time = review(monitor, &suspicion->violation);
        if (suspicion->violation.time == FOREVER)
            monitor_dismiss(monitor, name);
    }
}

static void start(Monitor *monitor) {
    const CheckContext *context = monitor->context;
    CONTAINER_OF(monitor, StarvedPods, monitor)->wait = longest_wait(context);
    ability_of(monitor)->since = monitor_now(monitor);
    FOR_EACH_NAME (name, &context->census.pending_pods)
        pod_changed(monitor, &(Change){.after = store_find(context->truth, KIND_POD, name),
                                       .name = name,
                                       .kind = KIND_POD});
}

const Checker checker_NO_STARVED_POD = {
    .size = sizeof(StarvedPods),
    .responsible = AUTOSCALING_ACTORS,
    .applies = autoscaling_is_on,
    .start = start,
    .changed = {[KIND_POD] = pod_changed, [KIND_NODE] = node_changed},
    .refused = refused,
    .excuse = has_time_left,
    .steps_ended = steps_ended,
};
