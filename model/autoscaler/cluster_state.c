#include "model/autoscaler/cluster_state.h"

#include "model/autoscaler/provider.h"

// generateInstanceStatus
static bool cloud_refused(const Machine *machine) {
    Operation last = machine->status.operation;
    return last.type == OPERATION_CREATE && last.state == STATE_FAILED &&
           last.error == CLOUD_RESOURCE_EXHAUSTED;
}

// GetInstancesForMachineDeployment
void list_instances(Autoscaler *autoscaler, uint32_t pool) {
    if (!autoscaler->groups[pool].listed)
        return;
    const Store *cache = lister_view(&autoscaler->process, KIND_MACHINE, (Name){pool, NAME_ANY});
    const Series *machines = store_owned(cache, KIND_MACHINE, pool);
    Series *instances = &autoscaler->groups[pool].instances;
    for (uint32_t gone = 0; (gone = series_next_outside(instances, machines, gone)) != SERIES_END;)
        series_remove(instances, arena_of(autoscaler), gone);
    FOR_EACH_NUMBER (number, machines) {
        const Machine *machine = series_find(machines, number);
        bool placeholder =
            !machine->labels.has_node || store_node(cache, machine->meta.name) == NULL;
        Instance *instance = series_find(instances, number);
        bool same_id = instance != NULL && instance->placeholder == placeholder;
        if (instance == NULL)
            instance = series_insert(instances, arena_of(autoscaler), number);
        if (!same_id)
            *instance = (Instance){.unregistered_since = FOREVER, .placeholder = placeholder};
        instance->exhausted = placeholder && cloud_refused(machine);
    }
    autoscaler->groups[pool].instances_valid = true;
}

// areThereUpcomingNodesInNodeGroup
static bool lacks_nodes(const NodeGroup *group) {
    return group->target >
           group->readiness.ready + group->readiness.unready + group->readiness.deleted;
}

// IsNodeGroupScalingUp
static bool is_scaling_up(const NodeGroup *group) {
    return group->request.increase > 0 && lacks_nodes(group);
}

void register_scale_up(Autoscaler *autoscaler, NodeGroup *group, int32_t increase) {
    const Process *process = &autoscaler->process;
    group->request.increase += increase;
    group->request.expected = process_now(process) + flag_of(process, FLAG_MAX_NODE_PROVISION_TIME);
}

// exponentialBackoff.Backoff. Failures within one back-off prolong it without doubling it.
void back_off(Autoscaler *autoscaler, NodeGroup *group) {
    const Process *process = &autoscaler->process;
    Backoff *backoff = &group->backoff;
    Time now = autoscaler->now;
    if (backoff->length == 0 || backoff->forgotten <= now)
        backoff->length = flag_of(process, FLAG_INITIAL_BACKOFF);
    else if (backoff->until <= now)
        backoff->length = LESSER(2 * backoff->length, flag_of(process, FLAG_MAX_BACKOFF));
    backoff->forgotten = now + flag_of(process, FLAG_BACKOFF_RESET_TIMEOUT);
    backoff->until = LESSER(now + backoff->length, backoff->forgotten);
    request_pass(autoscaler);
}

bool group_is_backed_off(Autoscaler *autoscaler, const NodeGroup *group) {
    return !is_due(autoscaler, group->backoff.until);
}

bool is_long_unregistered(Autoscaler *autoscaler, const Instance *instance) {
    return instance->unregistered_since < FOREVER &&
           has_lasted(autoscaler, instance->unregistered_since,
                      flag_of(&autoscaler->process, FLAG_MAX_NODE_PROVISION_TIME));
}

static void count_node(Readiness *readiness, NodeStanding standing) {
    readiness->ready += standing == NODE_READY;
    readiness->unready += standing == NODE_UNREADY;
    readiness->not_started += standing == NODE_NOT_STARTED;
    readiness->deleted += standing == NODE_DELETED;
}

// getNotRegisteredNodes. A placeholder's ID never matches a node's, so a machine whose node has
// come stays unregistered until the instances are listed again. Returns how many instances the
// cloud has newly refused.
static int32_t review_instances(Autoscaler *autoscaler, uint32_t pool) {
    NodeGroup *group = &autoscaler->groups[pool];
    const Store *cache = lister_view(&autoscaler->process, KIND_NODE, (Name){pool, NAME_ANY});
    const Series *nodes = store_owned(cache, KIND_NODE, pool);
    int32_t refused = 0;
    FOR_EACH_NUMBER (number, &group->instances) {
        Instance *instance = series_find(&group->instances, number);
        bool awaited = instance->placeholder ? !instance->exhausted : !series_has(nodes, number);
        instance->unregistered_since =
            awaited ? LESSER(instance->unregistered_since, autoscaler->now) : FOREVER;
        if (awaited && provider_manages(autoscaler, (Name){pool, number})) {
            group->readiness.unregistered++;
            group->readiness.long_unregistered += is_long_unregistered(autoscaler, instance);
        }
        refused += instance->exhausted && !instance->was_exhausted;
        instance->was_exhausted = instance->exhausted;
    }
    return refused;
}

// updateScaleRequests and handleInstanceCreationErrorsForNodeGroup
static void review_request(Autoscaler *autoscaler, NodeGroup *group, int32_t refused) {
    ScaleUpRequest *request = &group->request;
    if (!is_scaling_up(group)) {
        request->increase = 0;
    } else if (is_due(autoscaler, request->expected)) {
        request->increase = 0;
        back_off(autoscaler, group);
    } else if (refused > 0) {
        request->increase = GREATER(request->increase - refused, 0);
        back_off(autoscaler, group);
    }
}

void recalculate(Autoscaler *autoscaler) {
    for (uint32_t pool = 0; pool < autoscaler->process.spec->pool_count; pool++)
        if (autoscaler->groups[pool].listed)
            autoscaler->groups[pool].target = provider_target_size(autoscaler, pool);
}

void update_cluster_state(Autoscaler *autoscaler, const Snapshot *snapshot) {
    const ClusterSpec *spec = autoscaler->process.spec;
    for (uint32_t pool = 0; pool < spec->pool_count; pool++) {
        NodeGroup *group = &autoscaler->groups[pool];
        group->was_scaling_up = is_scaling_up(group);
        if (!group->instances_valid || group->was_scaling_up)
            list_instances(autoscaler, pool);
        group->readiness = (Readiness){0};
    }
    for (size_t i = 0; i < snapshot->node_count; i++) {
        const ListedNode *listed = &snapshot->nodes[i];
        if (listed->managed)
            count_node(&autoscaler->groups[listed->node.meta.name.owner].readiness,
                       listed->standing);
    }
    recalculate(autoscaler);
    for (uint32_t pool = 0; pool < spec->pool_count; pool++) {
        NodeGroup *group = &autoscaler->groups[pool];
        review_request(autoscaler, group, review_instances(autoscaler, pool));
        if (is_scaling_up(group) &&
            !group->was_scaling_up) // only the next pass lists its instances
            request_pass(autoscaler);
    }
}

static bool is_tolerable(const Process *process, int64_t unready, int64_t nodes) {
    return unready <= flag_of(process, FLAG_OK_TOTAL_UNREADY_COUNT) ||
           unready * 100 <= flag_of(process, FLAG_MAX_TOTAL_UNREADY_PERCENTAGE) * nodes;
}

// IsClusterHealthy
bool cluster_is_healthy(const Autoscaler *autoscaler, const Snapshot *snapshot) {
    int64_t unready = 0;
    for (size_t i = 0; i < snapshot->node_count; i++)
        unready += snapshot->nodes[i].standing == NODE_UNREADY;
    return is_tolerable(&autoscaler->process, unready, (int64_t)snapshot->node_count);
}

// IsNodeGroupHealthy
bool group_is_healthy(const Autoscaler *autoscaler, const NodeGroup *group) {
    const Readiness *nodes = &group->readiness;
    int32_t expected = group->target - nodes->long_unregistered - group->request.increase;
    if (nodes->ready + nodes->unready + nodes->not_started + nodes->deleted + nodes->unregistered ==
        0)
        return group->target == 0 || expected == 0;
    return is_tolerable(&autoscaler->process, expected - nodes->ready,
                        nodes->ready + nodes->unready + nodes->not_started);
}

int32_t upcoming_nodes(Autoscaler *autoscaler, const NodeGroup *group) {
    const Readiness *nodes = &group->readiness;
    if (is_on(&autoscaler->process, SWITCH_UPCOMING_NEEDS_REQUEST) &&
        (group->request.increase == 0 || group_is_backed_off(autoscaler, group)))
        return 0;
    return GREATER(group->target - nodes->ready - nodes->unready - nodes->long_unregistered, 0);
}
