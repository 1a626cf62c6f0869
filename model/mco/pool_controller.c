// pkg/controller/node: chooses which of a pool's nodes take its new config next.
#include "model/mco/controller.h"

// IsNodeReady
static bool is_schedulable(const Node *node) {
    return node_is_ready(node) && !node->spec.unschedulable;
}

// IsUnavailableForUpdate
static bool is_unavailable(const Node *node) {
    const McoAnnotations *annotations = &node->annotations.mco;
    bool done = annotations->state == DAEMON_DONE &&
                annotations->current_config == annotations->desired_config;
    return !is_schedulable(node) || (!done && annotations->state != DAEMON_DEGRADED);
}

void pool_index_node(Controller *controller, Name name) {
    Arena *arena = &controller->process.sim->arena;
    PoolIndex *index = &controller->indexes[name.owner];
    const Store *cache = lister_view(&controller->process, KIND_NODE, name);
    const Node *node = store_node(cache, name);
    const Pool *pool = store_pool(cache, name_of_owner(name));
    series_mark(&index->unavailable, arena, name.number, node != NULL && is_unavailable(node));
    series_mark(&index->degraded, arena, name.number,
                node != NULL && node->annotations.mco.state == DAEMON_DEGRADED);
    series_mark(&index->behind, arena, name.number,
                node != NULL && pool != NULL &&
                    node->annotations.mco.desired_config != pool->spec.template_number);
}

// updateMachineConfigPool
void pool_handle_pool(Controller *controller, const Pool *before, const Pool *after) {
    if (after == NULL)
        return;
    uint32_t pool = after->meta.name.owner;
    if (before == NULL || before->spec.template_number != after->spec.template_number)
        FOR_EACH_NUMBER (number, store_owned(lister_view(&controller->process, KIND_NODE,
                                                         (Name){pool, NAME_ANY}),
                                             KIND_NODE, pool))
            pool_index_node(controller, (Name){pool, number});
    queue_add_after(&controller->pools, after->meta.name, UPDATE_DELAY);
}

// updateNode
void pool_handle_node(Controller *controller, const Node *before, const Node *after) {
    Name name = (after != NULL ? after : before)->meta.name;
    pool_index_node(controller, name);
    if (before == NULL || after == NULL || node_is_ready(before) != node_is_ready(after) ||
        is_schedulable(before) != is_schedulable(after) ||
        before->annotations.mco.current_config != after->annotations.mco.current_config ||
        before->annotations.mco.desired_config != after->annotations.mco.desired_config ||
        before->annotations.mco.state != after->annotations.mco.state)
        queue_add_after(&controller->pools, name_of_owner(name), UPDATE_DELAY);
}

// getAllCandidateMachines. Puts the oldest nodes that may start now in `*chosen`.
static size_t choose_nodes(Controller *controller, uint32_t pool, const Name **chosen) {
    Process *process = &controller->process;
    const Store *cache = lister_view(process, KIND_NODE, (Name){pool, NAME_ANY});
    const PoolIndex *index = &controller->indexes[pool];
    int32_t nodes = (int32_t)store_owned(cache, KIND_NODE, pool)->count;
    int32_t limit = scaled_value(process->spec->pools[pool].max_unavailable, nodes, ROUND_DOWN);
    int64_t capacity = (int64_t)GREATER(limit, 1) - index->unavailable.count;
    FOR_EACH_NUMBER (number, &index->degraded)
        capacity -= !series_has(&index->behind, number);
    if (capacity <= 0 || index->behind.count == 0)
        return 0;
    Name *names = SCRATCH_ARRAY(process->sim, Name, LESSER(capacity, nodes));
    int64_t count = 0;
    FOR_EACH_NUMBER (number, &index->behind) {
        Name name = {pool, number};
        if (is_schedulable(store_node(cache, name)) || !is_on(process, SWITCH_SKIP_CORDONED_NODES))
            names[count++] = name;
        if (count == capacity)
            break;
    }
    *chosen = names;
    return (size_t)count;
}

static void copy_desired_config(AnyObject *live, const AnyObject *wanted) {
    live->node.annotations.mco.desired_config = wanted->node.annotations.mco.desired_config;
}

// Its client is not the drain controller's, and its limit is not modelled.
static ApiError target_node(Process *process, Name name, uint16_t config) {
    UPSTREAM(process, "updateCandidateNode");
    Node node;
    Request request = {.name = name, .object = &node.meta, .verb = VERB_GET, .kind = KIND_NODE};
    ApiError error = client_send_unlimited(process, &request);
    if (error != API_OK || node.annotations.mco.desired_config == config)
        return error;
    node.annotations.mco.desired_config = config;
    request.verb = VERB_PATCH;
    request.patch = copy_desired_config;
    return client_send_unlimited(process, &request);
}

ApiError pool_sync(Process *process, Name name) {
    UPSTREAM(process, "syncMachineConfigPool");
    Pool pool;
    ApiError error = lister_get(process, name, &pool);
    if (error != API_OK || pool.spec.paused || pool.meta.deleted != NO_STAMP)
        return ignore_not_found(error);
    const Name *chosen = NULL;
    size_t count = choose_nodes(controller_of(process), name.owner, &chosen);
    for (size_t i = 0; i < count && error == API_OK; i++)
        error = target_node(process, chosen[i], (uint16_t)pool.spec.template_number);
    return error;
}
