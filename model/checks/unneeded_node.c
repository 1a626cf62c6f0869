// The check `no-unneeded-node`. A change to a pool has it looked at once the autoscaler's timers
// could have run out. Only what is unneeded beyond doubt counts: a node whose pods all fit on one
// other, or a machine without a node while no pod waits for one.
#include "model/checks/autoscaling.h"
#include "model/objects/fit.h"

// Each scale-up puts off all scale-downs. This many in a row may do so without bringing a node.
enum { FRUITLESS_SCALE_UPS_ALLOWED = 3 };

// A scale-up may time out, and the pool be tried once more, before it is taken back.
enum { PROVISION_TIMES_ALLOWED = 2 };

typedef struct {
    Time changed; // its replicas, or the number of its nodes
    Blame raise;  // the latest of its replicas
} PoolPast;

typedef struct {
    Monitor monitor;
    Ability ability;
    PoolPast *pools;
    Table nodes_changed; // of Time: when a node or its set of pods last did
    Time anything_changed, pending_changed;
    Time scaled_up, scaled_down; // the latest that rightly began a cool-down
    int32_t fruitless;
    Name last_scaled_up;
} UnneededNodes;

// The one that should go first.
typedef struct {
    Reason reason;
    Name node;
    Time since;
    Time due; // by the autoscaler's own timers; FOREVER if there is none
} Surplus;

static UnneededNodes *state_of(Monitor *monitor) {
    return CONTAINER_OF(monitor, UnneededNodes, monitor);
}

static bool is_movable(const CheckContext *context, const Pod *pod, const NodeLoad *load) {
    const PodShape *shape = pod->spec.shape;
    const Workload *workload = store_workload(context->truth, name_of_owner(pod->meta.name));
    return pod->meta.deleted == NO_STAMP && pod->status.ready && !pod_minds_siblings(shape) &&
           shape->safe_to_evict != SAFE_TO_EVICT_FALSE && workload != NULL &&
           (context->spec->workloads[pod->meta.name.owner].budget_type == BUDGET_NONE ||
            workload->status.budget.allowed >= node_load_count(load, pod->meta.name.owner));
}

static bool are_movable(const CheckContext *context, const NodeLoad *load) {
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(context->truth, load->pods[i]);
        if (!pod->spec.shape->daemon_set && !is_movable(context, pod, load))
            return false;
    }
    return true;
}

static bool takes_all_pods(const CheckContext *context, const Node *target, const NodeLoad *load) {
    NodeInfo info = node_info(target, store_node_load(context->truth, target->meta.name));
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(context->truth, load->pods[i]);
        if (pod->spec.shape->daemon_set)
            continue;
        if (!pod_fits(context->spec, &pod->spec, &info, NULL))
            return false;
        node_info_add(&info, pod->spec.shape, 1);
    }
    return true;
}

// The two least used of a pool's nodes, so that one of them is another than any given node.
typedef struct {
    const Node *nodes[2];
} Roomiest;

static int64_t usage(const Store *truth, const Node *node) {
    const NodeLoad *load = store_node_load(truth, node->meta.name);
    return node->shape->capacity.millicores > 0 ? load->requests.millicores : load->count;
}

static Roomiest find_roomiest(const CheckContext *context, uint32_t pool) {
    const Store *truth = context->truth;
    Roomiest best = {{NULL, NULL}};
    FOR_EACH_NUMBER (number, store_owned(truth, KIND_NODE, pool)) {
        const Node *node = store_node(truth, (Name){pool, number});
        if (!node_is_ready(node) || !node_is_open(context->spec, node))
            continue;
        if (best.nodes[0] == NULL || usage(truth, node) < usage(truth, best.nodes[0]))
            best = (Roomiest){{node, best.nodes[0]}};
        else if (best.nodes[1] == NULL || usage(truth, node) < usage(truth, best.nodes[1]))
            best.nodes[1] = node;
    }
    return best;
}

// Returns the least used node of the pool if another, of any pool, takes all of its pods.
static const Node *find_underused(const CheckContext *context, uint32_t pool) {
    Roomiest own = find_roomiest(context, pool);
    const Node *node = own.nodes[0];
    if (node == NULL || autoscaling_candidacy(context, node) != CANDIDATE)
        return NULL;
    const NodeLoad *load = store_node_load(context->truth, node->meta.name);
    if (!are_movable(context, load))
        return NULL;
    for (uint32_t other = 0; other < context->spec->pool_count; other++) {
        const Node *target = other == pool ? own.nodes[1] : find_roomiest(context, other).nodes[0];
        if (target != NULL && takes_all_pods(context, target, load))
            return node;
    }
    return NULL;
}

static bool is_awaited(const CheckContext *context, uint32_t pool) {
    for (uint32_t workload = 0; workload < context->spec->workload_count; workload++) {
        const Pod *pod = autoscaling_first_pending(context, workload);
        if (pod != NULL && autoscaling_would_help(context, pool, pod))
            return true;
    }
    return false;
}

static bool is_spared(const CheckContext *context, Name node) {
    const Machine *machine = store_machine(context->truth, node);
    return machine == NULL || machine_is_preserved(machine);
}

static Surplus find_spare_node(Monitor *monitor, uint32_t pool) {
    const CheckContext *context = monitor->context;
    const UnneededNodes *state = state_of(monitor);
    Surplus surplus = {REASON_NODE_EMPTY, .since = FOREVER, .due = FOREVER};
    FOR_EACH_NUMBER (number, store_owned(context->truth, KIND_NODE, pool)) {
        const Node *node = store_node(context->truth, (Name){pool, number});
        const Time *changed = table_find(&state->nodes_changed, node->meta.name);
        Time since = changed != NULL ? *changed : 0;
        if (store_node_load(context->truth, node->meta.name)->workload_pods == 0 &&
            since < surplus.since && node_is_ready(node) &&
            autoscaling_candidacy(context, node) == CANDIDATE &&
            !is_spared(context, node->meta.name))
            surplus = (Surplus){REASON_NODE_EMPTY, node->meta.name, since, FOREVER};
    }
    const Node *node = surplus.since == FOREVER ? find_underused(context, pool) : NULL;
    if (node != NULL && !is_spared(context, node->meta.name))
        surplus =
            (Surplus){REASON_NODE_UNDERUSED, node->meta.name, state->anything_changed, FOREVER};
    return surplus;
}

// A node that a controller has closed is for no-stranded-cordon to judge.
static Surplus find_surplus_node(Monitor *monitor, uint32_t pool, Time able) {
    const CheckContext *context = monitor->context;
    const UnneededNodes *state = state_of(monitor);
    const int64_t *flags = context->policy->flags;
    Surplus surplus = find_spare_node(monitor, pool);
    if (surplus.since == FOREVER || census_outdated_machines(&context->census, pool) > 0 ||
        node_has_taint(store_node(context->truth, surplus.node), TAINT_TO_BE_DELETED))
        return (Surplus){.due = FOREVER};
    surplus.since = GREATER(surplus.since, context->census.pools[pool].settled_since);
    surplus.due =
        GREATER(surplus.since, able) +
        policy_effective(context->policy, context->spec->pools[pool].autoscaler.unneeded_time,
                         FLAG_UNNEEDED_TIME);
    surplus.due = GREATER(surplus.due, state->scaled_up + flags[FLAG_DELAY_AFTER_ADD]);
    surplus.due = GREATER(surplus.due, state->scaled_down + flags[FLAG_DELAY_AFTER_DELETE]);
    return surplus;
}

static bool has_preserved_machine(const Store *truth, uint32_t pool) {
    FOR_EACH_NUMBER (number, store_owned(truth, KIND_MACHINE, pool))
        if (machine_is_preserved(store_machine(truth, (Name){pool, number})))
            return true;
    return false;
}

static Surplus find_surplus(Monitor *monitor, uint32_t pool) {
    const CheckContext *context = monitor->context;
    UnneededNodes *state = state_of(monitor);
    if (autoscaling_room_to_shrink(context, pool) <= 0 || is_awaited(context, pool))
        return (Surplus){.due = FOREVER};
    Time able = ability_since(&state->ability, monitor);
    if (context->census.pools[pool].settled_since != UNSETTLED)
        return find_surplus_node(monitor, pool, able);
    const PoolPast *past = &state->pools[pool];
    int64_t nodes = store_owned(context->truth, KIND_NODE, pool)->count;
    if (past->raise.actor != ACTOR_AUTOSCALER || has_preserved_machine(context->truth, pool) ||
        nodes >= store_pool(context->truth, (Name){pool, 0})->spec.replicas)
        return (Surplus){.due = FOREVER};
    Time since = GREATER(past->changed, state->pending_changed);
    return (Surplus){REASON_SCALE_UP_KEPT, .since = since,
                     .due = GREATER(since, able) +
                            PROVISION_TIMES_ALLOWED * autoscaling_provision_time(context, pool)};
}

// Returns whether the autoscaler still has time. Once the steps are over, a timer that is not due
// is no suspicion.
static bool review(Monitor *monitor, Suspicion *suspicion, bool steps_are_over) {
    const UnneededNodes *state = state_of(monitor);
    Violation *violation = &suspicion->violation;
    Name pool = violation->name;
    Time now = monitor_now(monitor);
    Surplus surplus = find_surplus(monitor, pool.owner);
    if (surplus.due == FOREVER || (steps_are_over && surplus.due > now)) {
        monitor_dismiss(monitor, pool);
        return true;
    }
    bool kept = surplus.reason == REASON_SCALE_UP_KEPT;
    *violation = violation_of(surplus.reason, KIND_POOL, pool,
                              kept ? state->pools[pool.owner].raise
                                   : (Blame){NULL, violation->cause, ACTOR_AUTOSCALER});
    violation->time = surplus.since;
    violation->other_kind = kept ? 0 : KIND_NODE;
    violation->other = surplus.node;
    if (!kept && state->fruitless > FRUITLESS_SCALE_UPS_ALLOWED)
        violation->obstacle = (Obstacle){
            .type = OBSTACLE_BUSY_ELSEWHERE, .kind = KIND_POOL, .name = state->last_scaled_up};
    Duration left =
        surplus.due + autoscaling_margin(monitor) + monitor_lag_allowance(monitor) - now;
    if (left > 0)
        suspicion_postpone(suspicion, left);
    return left > 0;
}

static bool has_time_left(Monitor *monitor, Suspicion *suspicion) {
    return review(monitor, suspicion, monitor->context->overtime);
}

// Returns NULL if the pool has been found out already, or is none of the autoscaler's to shrink.
static Suspicion *watch(Monitor *monitor, uint32_t pool) {
    Suspicion *suspicion = monitor_suspicion(monitor, (Name){pool, 0});
    if (suspicion != NULL)
        return timer_is_running(&suspicion->timer) ? suspicion : NULL;
    if (pool >= monitor->context->spec->pool_count ||
        autoscaling_room_to_shrink(monitor->context, pool) <= 0)
        return NULL;
    return monitor_suspect(
        monitor,
        violation_of(REASON_NODE_EMPTY, KIND_POOL, (Name){pool, 0},
                     (Blame){NULL, monitor->context->sim->cause, ACTOR_AUTOSCALER}),
        GREATER(monitor->limit, MINUTE));
}

// In overtime the change may have settled the matter.
static void note_change(Monitor *monitor, uint32_t pool) {
    Suspicion *suspicion = watch(monitor, pool);
    if (suspicion != NULL && monitor->context->overtime)
        suspicion_postpone(suspicion, SECOND);
}

static void touch_node(Monitor *monitor, Name node) {
    UnneededNodes *state = state_of(monitor);
    state->anything_changed = monitor_now(monitor);
    if (store_node(monitor->context->truth, node) != NULL)
        *(Time *)table_ensure(&state->nodes_changed, monitor_arena(monitor), node) =
            monitor_now(monitor);
    else
        monitor_forget(monitor, &state->nodes_changed, node);
    note_change(monitor, node.owner);
}

static void pod_changed(Monitor *monitor, const Change *change) {
    if (pod_is_pending(as_pod(change->before)) != pod_is_pending(as_pod(change->after)))
        state_of(monitor)->pending_changed = monitor_now(monitor);
    if (change_moves_pod(change))
        touch_node(monitor, change_pod_node(change));
    else // a pod's readiness moves its budget
        state_of(monitor)->anything_changed = monitor_now(monitor);
}

static void node_changed(Monitor *monitor, const Change *change) {
    UnneededNodes *state = state_of(monitor);
    const Node *before = as_node(change->before), *after = as_node(change->after);
    ability_note_node(&state->ability, monitor, change);
    if (before == NULL && state->fruitless > FRUITLESS_SCALE_UPS_ALLOWED)
        state->scaled_up = monitor_now(monitor); // the latest has borne fruit after all
    if (before == NULL)
        state->fruitless = 0;
    if ((before == NULL || after == NULL) &&
        change->name.owner < monitor->context->spec->pool_count)
        state->pools[change->name.owner].changed = monitor_now(monitor);
    if (before == NULL || after == NULL || node_is_ready(before) != node_is_ready(after) ||
        before->annotations.scale_down_disabled != after->annotations.scale_down_disabled ||
        change->actor == ACTOR_USER)
        touch_node(monitor, change->name);
}

static void pool_changed(Monitor *monitor, const Change *change) {
    UnneededNodes *state = state_of(monitor);
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    if (before != NULL && after != NULL && before->spec.replicas != after->spec.replicas) {
        state->pools[change->name.owner].changed = monitor_now(monitor);
        if (after->spec.replicas > before->spec.replicas)
            state->pools[change->name.owner].raise = monitor_blame_of(monitor, change);
        else if (change->actor == ACTOR_AUTOSCALER &&
                 state->fruitless <= FRUITLESS_SCALE_UPS_ALLOWED)
            state->scaled_down = monitor_now(monitor);
    }
    if (change_is_scale_up(change)) {
        state->last_scaled_up = change->name;
        if (++state->fruitless <= FRUITLESS_SCALE_UPS_ALLOWED)
            state->scaled_up = monitor_now(monitor);
    }
    note_change(monitor, change->name.owner);
}

static void refused(Monitor *monitor, const Request *request) {
    ability_note_refusal(&state_of(monitor)->ability, monitor, request);
}

static void steps_ended(Monitor *monitor) {
    for (uint32_t pool = 0; pool < monitor->context->spec->pool_count; pool++) {
        Suspicion *suspicion = watch(monitor, pool);
        if (suspicion != NULL && !review(monitor, suspicion, true))
            suspicion_convict(suspicion);
    }
}

// Nobody knows what the autoscaler did before, so a cool-down may have just begun.
static void start(Monitor *monitor) {
    UnneededNodes *state = state_of(monitor);
    state->pools =
        ARENA_ARRAY(monitor_arena(monitor), PoolPast, monitor->context->spec->pool_count);
    state->nodes_changed = TABLE_OF(Time);
    state->ability.since = state->scaled_up = state->scaled_down = monitor_now(monitor);
    for (uint32_t pool = 0; pool < monitor->context->spec->pool_count; pool++)
        watch(monitor, pool);
}

const Checker checker_NO_UNNEEDED_NODE = {
    .size = sizeof(UnneededNodes),
    .responsible = AUTOSCALING_ACTORS,
    .applies = autoscaling_is_on,
    .start = start,
    .changed = {[KIND_POOL] = pool_changed, [KIND_NODE] = node_changed, [KIND_POD] = pod_changed},
    .refused = refused,
    .excuse = has_time_left,
    .steps_ended = steps_ended,
};
