// pkg/controller/node: chooses which of a pool's nodes take its new config next.
#include "model/kube/hook.h"
#include "model/mco/controller.h"

// Of the pools' informer. Each real process draws its own, from 20 to 40 minutes.
#define RESYNC_PERIOD (30 * MINUTE)

typedef enum {
    FIT,
    NOT_READY,
    READINESS_UNKNOWN,
    OUT_OF_DISK,
    NETWORK_UNAVAILABLE,
    UNSCHEDULABLE
} Fitness;

static bool reports(const Node *node, ConditionType type) {
    ConditionStatus status = condition_status(&node->status.conditions, type);
    return status != STATUS_ABSENT && status != STATUS_FALSE;
}

static Fitness fitness_of(const Node *node) {
    MODELS("CheckNodeReady");
    if (!node_is_ready(node))
        return reports(node, CONDITION_READY) ? READINESS_UNKNOWN : NOT_READY;
    if (reports(node, CONDITION_DISK_PRESSURE))
        return OUT_OF_DISK;
    if (reports(node, CONDITION_NETWORK_UNAVAILABLE))
        return NETWORK_UNAVAILABLE;
    return node->spec.unschedulable ? UNSCHEDULABLE : FIT;
}

static bool is_failing(const McoAnnotations *node) {
    MODELS("IsNodeMCDFailing");
    return node->state == DAEMON_DEGRADED && node->current_config != node->desired_config;
}

static bool is_unavailable(const Node *node) {
    MODELS("IsUnavailableForUpdate");
    const McoAnnotations *annotations = &node->annotations.mco;
    bool done = annotations->state == DAEMON_DONE &&
                annotations->current_config == annotations->desired_config;
    return fitness_of(node) != FIT || (!done && !is_failing(annotations));
}

// A `pool` of NULL takes the node out.
static void index_node(Controller *controller, const Node *node, const Pool *pool) {
    Arena *arena = &controller->process.sim->arena;
    Name name = node->meta.name;
    PoolIndex *index = &controller->indexes[name.owner];
    bool listed = pool != NULL;
    bool behind = listed && node->annotations.mco.desired_config != pool->spec.template_number;
    series_mark(&index->unavailable, arena, name.number, listed && is_unavailable(node));
    series_mark(&index->failing, arena, name.number,
                listed && !behind && is_failing(&node->annotations.mco));
    series_mark(&index->mistainted, arena, name.number,
                listed && behind != node_has_taint(node, TAINT_UPDATE_IN_PROGRESS));
    table_mark(&index->behind, arena, (Name){node->shape->zone, name.number}, behind);
}

void pool_index_node(Controller *controller, Name name) {
    const Store *cache = lister_view(&controller->process, KIND_POOL, name_of_owner(name));
    const Node *node = store_node(cache, name);
    if (node != NULL)
        index_node(controller, node, store_pool(cache, name_of_owner(name)));
}

void pool_forget_nodes(Controller *controller) {
    Arena *arena = &controller->process.sim->arena;
    for (uint32_t pool = 0; pool < controller->process.spec->pool_count; pool++) {
        PoolIndex *index = &controller->indexes[pool];
        series_clear(&index->unavailable, arena);
        series_clear(&index->failing, arena);
        series_clear(&index->mistainted, arena);
        table_clear(&index->behind, arena);
    }
}

void pool_handle_pool(Controller *controller, const Pool *before, const Pool *after) {
    MODELS("updateMachineConfigPool");
    if (after == NULL)
        return;
    uint32_t pool = after->meta.name.owner;
    if (before == NULL || before->spec.template_number != after->spec.template_number) {
        const Series *nodes = lister_owned(&controller->process, KIND_NODE, pool);
        FOR_EACH_NUMBER (number, nodes)
            index_node(controller, series_find(nodes, number), after);
    }
    queue_add_after(&controller->pools, after->meta.name, UPDATE_DELAY);
}

// The `bare` world has the pool controller of the recordings, which neither writes nor watches
// taints, and has no rate limit.
static bool is_emulated(const Process *process) {
    return !process->spec->world.soft_taints;
}

void pool_handle_node(Controller *controller, const Node *before, const Node *after) {
    MODELS("updateNode");
    Name name = (after != NULL ? after : before)->meta.name;
    if (after != NULL)
        pool_index_node(controller, name);
    else
        index_node(controller, before, NULL);
    if (before == NULL || after == NULL || fitness_of(before) != fitness_of(after) ||
        before->annotations.mco.current_config != after->annotations.mco.current_config ||
        before->annotations.mco.desired_config != after->annotations.mco.desired_config ||
        before->annotations.mco.state != after->annotations.mco.state ||
        (before->spec.taints != after->spec.taints && !is_emulated(&controller->process)))
        queue_add_after(&controller->pools, name_of_owner(name), UPDATE_DELAY);
}

// Zones go by their names, and nodes without one come last.
static Zone first_zone(const ClusterSpec *spec, Zones zones) {
    MODELS("sortNodeList");
    Zone first = NO_ZONE;
    for (Zones rest = zones & ~ZONE_BIT(NO_ZONE); rest != 0; rest &= rest - 1) {
        Zone zone = (Zone)__builtin_ctz(rest);
        if (first == NO_ZONE || strcmp(spec->zones[zone], spec->zones[first]) < 0)
            first = zone;
    }
    return first;
}

// Up to `capacity` of the nodes that could start: zone by zone, oldest first.
static Names list_candidates(Controller *controller, uint32_t owner, int64_t capacity) {
    Process *process = &controller->process;
    const PoolIndex *index = &controller->indexes[owner];
    const Series *nodes = lister_owned(process, KIND_NODE, owner);
    Zones zones = 0;
    for (uint32_t zone = 0; zone < index->behind.owners; zone++)
        zones |= table_series(&index->behind, zone)->count > 0 ? ZONE_BIT(zone) : 0;
    Name *names = SCRATCH_ARRAY(process->sim, Name, LESSER(capacity, nodes->count));
    size_t count = 0;
    while (zones != 0) {
        Zone zone = first_zone(process->spec, zones);
        zones &= ~ZONE_BIT(zone);
        FOR_EACH_NUMBER (number, table_series(&index->behind, zone)) {
            if (fitness_of(series_find(nodes, number)) == FIT ||
                !is_on(process, SWITCH_SKIP_CORDONED_NODES))
                names[count++] = (Name){owner, number};
            if ((int64_t)count == capacity)
                return (Names){names, count};
        }
    }
    return (Names){names, count};
}

// An insertion sort, so that equals keep their order.
static Names rank_candidates(Process *process, Names candidates, int64_t capacity) {
    Name *names = SCRATCH_ARRAY(process->sim, Name, candidates.count);
    int32_t *ranks = SCRATCH_ARRAY(process->sim, int32_t, candidates.count);
    for (size_t i = 0; i < candidates.count; i++) {
        AnyObject node;
        int32_t rank = HOOKED(process, HOOK_NODE_ORDER, 0,
                              lister_copy(process, KIND_NODE, candidates.items[i], &node));
        size_t place = LESSER(i, (size_t)capacity);
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            names[place] = names[place - 1];
        }
        ranks[place] = rank;
        names[place] = candidates.items[i];
    }
    return (Names){names, LESSER(candidates.count, (size_t)capacity)};
}

// The nodes that may start now.
static Names choose_nodes(Controller *controller, const Pool *pool, const Series *nodes) {
    MODELS("getAllCandidateMachines");
    MODELS("maxUnavailable");
    Process *process = &controller->process;
    uint32_t owner = pool->meta.name.owner;
    const PoolIndex *index = &controller->indexes[owner];
    int32_t limit = scaled_value(pool->spec.max_unavailable, (int32_t)nodes->count, ROUND_DOWN);
    limit = HOOKED(process, HOOK_POOL_UNAVAILABLE, GREATER(limit, 1), &pool->meta);
    int64_t capacity = (int64_t)limit - index->unavailable.count - index->failing.count;
    if (capacity <= 0)
        return (Names){0};
    if (!is_hooked(process, HOOK_NODE_ORDER))
        return list_candidates(controller, owner, capacity);
    return rank_candidates(process, list_candidates(controller, owner, INT64_MAX), capacity);
}

// A read without a `patch`.
static ApiError send(Controller *controller, Node *node, Patch patch) {
    Process *process = &controller->process;
    Request request = {.name = node->meta.name,
                       .object = &node->meta,
                       .patch = patch,
                       .verb = patch != NULL ? VERB_PATCH : VERB_GET,
                       .kind = KIND_NODE};
    if (!is_emulated(process))
        task_sleep_until(process->sim,
                         rate_limiter_take(&controller->pool_limiter, process_now(process)),
                         TURN_WORKER);
    return client_send_unlimited(process, &request);
}

// A patch replaces the whole list, and so undoes whatever changed it since the read.
static void copy_taints(AnyObject *live, const AnyObject *wanted) {
    live->node.spec.taints = wanted->node.spec.taints;
}

// The sync goes on after an error.
static void write_taint(Controller *controller, Name name, bool present) {
    Node node = {.meta = {.name = name, .kind = KIND_NODE}};
    if (send(controller, &node, NULL) != API_OK)
        return;
    node_set_taint(&node, TAINT_UPDATE_IN_PROGRESS, present);
    send(controller, &node, copy_taints);
}

static void set_taint(Controller *controller, Name name) {
    UPSTREAM(&controller->process, "setUpdateInProgressTaint");
    write_taint(controller, name, true);
}

static void remove_taint(Controller *controller, Name name) {
    UPSTREAM(&controller->process, "removeUpdateInProgressTaint");
    write_taint(controller, name, false);
}

// A node has the taint until it is chosen, not until it is done.
static void update_taints(Controller *controller, uint32_t pool, const Series *nodes) {
    const Series *mistainted = &controller->indexes[pool].mistainted;
    Node *listed = SCRATCH_ARRAY(controller->process.sim, Node, mistainted->count);
    size_t count = 0;
    FOR_EACH_NUMBER (number, mistainted)
        listed[count++] = *(const Node *)series_find(nodes, number);
    for (const Node *node = listed; node < listed + count; node++)
        (node_has_taint(node, TAINT_UPDATE_IN_PROGRESS) ? remove_taint
                                                        : set_taint)(controller, node->meta.name);
}

static void copy_desired_config(AnyObject *live, const AnyObject *wanted) {
    live->node.annotations.mco.desired_config = wanted->node.annotations.mco.desired_config;
}

static ApiError target_node(Controller *controller, Name name, uint16_t config) {
    UPSTREAM(&controller->process, "updateCandidateNode");
    Node node = {.meta = {.name = name, .kind = KIND_NODE}};
    ApiError error = send(controller, &node, NULL);
    if (error != API_OK || node.annotations.mco.desired_config == config)
        return error;
    node.annotations.mco.desired_config = config;
    return send(controller, &node, copy_desired_config);
}

// The choice is made from the list that the sync began with, however long the taints take.
static ApiError update_pool(Controller *controller, const Pool *pool) {
    uint32_t owner = pool->meta.name.owner;
    const Series *nodes = lister_owned(&controller->process, KIND_NODE, owner);
    Names chosen = choose_nodes(controller, pool, nodes);
    if (!is_emulated(&controller->process))
        update_taints(controller, owner, nodes);
    ApiError error = API_OK;
    for (size_t i = 0; i < chosen.count && error == API_OK; i++)
        error = target_node(controller, chosen.items[i], (uint16_t)pool->spec.template_number);
    return error;
}

ApiError pool_sync(Process *process, Name name) {
    UPSTREAM(process, "syncMachineConfigPool");
    Pool pool;
    ApiError error = lister_get(process, name, &pool);
    if (error == API_OK && !is_emulated(process)) {
        Time now = process_now(process), resync = next_tick(0, RESYNC_PERIOD, now + 1);
        queue_add_after(&controller_of(process)->pools, name, resync - now + UPDATE_DELAY);
    }
    if (error != API_OK || pool.spec.paused || pool.meta.deleted != NO_STAMP)
        return ignore_not_found(error);
    return HOOKED(process, HOOK_CONFIG_POOL, update_pool(controller_of(process), &pool),
                  &pool.meta);
}
