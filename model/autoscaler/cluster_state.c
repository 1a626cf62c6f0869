#include "model/autoscaler/cluster_state.h"

#include "model/autoscaler/provider.h"

static bool cloud_refused(const Machine *machine) {
    MODELS("generateInstanceStatus");
    Operation last = machine->status.operation;
    return last.type == OPERATION_CREATE && last.state == STATE_FAILED &&
           last.error == CLOUD_RESOURCE_EXHAUSTED;
}

static void list_instance(NodeGroup *group, Arena *arena, const Store *cache, Name name) {
    const Machine *machine = store_machine(cache, name);
    Instance *instance = series_find(&group->instances, name.number);
    series_mark(&group->awaited, arena, name.number, machine != NULL);
    if (machine == NULL) {
        if (instance != NULL)
            series_remove(&group->instances, arena, name.number);
        return;
    }
    bool placeholder = !machine->labels.has_node || store_node(cache, name) == NULL;
    bool same_id = instance != NULL && instance->placeholder == placeholder;
    if (instance == NULL)
        instance = series_insert(&group->instances, arena, name.number);
    if (!same_id)
        *instance = (Instance){.unregistered_since = FOREVER, .placeholder = placeholder};
    instance->exhausted = placeholder && cloud_refused(machine);
}

void list_instances(Autoscaler *autoscaler, uint32_t pool) {
    MODELS("GetInstancesForMachineDeployment");
    NodeGroup *group = &autoscaler->groups[pool];
    if (!group->listed)
        return;
    const Store *cache = lister_view_owned(&autoscaler->process, KIND_MACHINE, pool);
    FOR_EACH_NUMBER (number, &group->outdated) {
        list_instance(group, arena_of(autoscaler), cache, (Name){pool, number});
        series_remove(&group->outdated, arena_of(autoscaler), number);
    }
    group->instances_valid = true;
}

static bool is_scaling_up(const NodeGroup *group) {
    MODELS("IsNodeGroupScalingUp");
    return group->request.increase > 0 && group->target > group->provisioned;
}

void register_scale_up(Autoscaler *autoscaler, NodeGroup *group, int32_t increase) {
    const Process *process = &autoscaler->process;
    wake_group(autoscaler, (uint32_t)(group - autoscaler->groups));
    group->request.increase += increase;
    group->request.expected = process_now(process) + group->options.max_node_provision_time;
}

// Failures within one back-off prolong it without doubling it.
void back_off(Autoscaler *autoscaler, NodeGroup *group) {
    MODELS("exponentialBackoff.Backoff");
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

bool is_long_unregistered(Autoscaler *autoscaler, const NodeGroup *group,
                          const Instance *instance) {
    return instance->unregistered_since < FOREVER &&
           has_lasted(autoscaler, instance->unregistered_since,
                      group->options.max_node_provision_time);
}

// A placeholder's ID never matches a node's, so a machine whose node has come stays unregistered
// until the instances are listed again. Returns how many instances the cloud has newly refused.
static int32_t review_instances(Autoscaler *autoscaler, uint32_t pool) {
    MODELS("getNotRegisteredNodes");
    NodeGroup *group = &autoscaler->groups[pool];
    int32_t refused = 0;
    group->unregistered = group->long_unregistered = 0;
    FOR_EACH_NUMBER (number, &group->awaited) {
        Name name = {pool, number};
        Instance *instance = series_find(&group->instances, number);
        bool awaited = instance->placeholder ? !instance->exhausted
                                             : !table_has(&autoscaler->snapshot.nodes, name);
        instance->unregistered_since =
            awaited ? LESSER(instance->unregistered_since, autoscaler->now) : FOREVER;
        if (awaited && provider_manages(autoscaler, name)) {
            group->unregistered++;
            group->long_unregistered += is_long_unregistered(autoscaler, group, instance);
        }
        refused += instance->exhausted && !instance->was_exhausted;
        instance->was_exhausted = instance->exhausted;
        if (!awaited && !instance->exhausted && !series_has(&group->outdated, number))
            series_remove(&group->awaited, arena_of(autoscaler), number);
    }
    return refused;
}

static void review_request(Autoscaler *autoscaler, NodeGroup *group, int32_t refused) {
    MODELS("updateScaleRequests");
    MODELS("handleInstanceCreationErrorsForNodeGroup");
    ScaleUpRequest *request = &group->request;
    if (!is_scaling_up(group)) {
        request->increase = 0;
    } else if (is_due(autoscaler, request->expected)) {
        PROBE(autoscaler->process.sim, "autoscaler/scale-up-times-out");
        request->increase = 0;
        back_off(autoscaler, group);
    } else if (refused > 0) {
        PROBE(autoscaler->process.sim, "autoscaler/cloud-refuses-scale-up");
        request->increase = GREATER(request->increase - refused, 0);
        back_off(autoscaler, group);
    }
}

void recalculate(Autoscaler *autoscaler) {
    FOR_EACH_NUMBER (pool, &autoscaler->busy)
        if (autoscaler->groups[pool].listed)
            autoscaler->groups[pool].target = provider_target_size(autoscaler, pool);
}

// Whether to list a group's instances is decided by the last pass's counts.
void update_cluster_state(Autoscaler *autoscaler) {
    MODELS("UpdateNodes");
    FOR_EACH_NUMBER (pool, &autoscaler->busy) {
        NodeGroup *group = &autoscaler->groups[pool];
        if (!group->listed)
            continue;
        bool was_scaling_up = is_scaling_up(group);
        if (!group->instances_valid || was_scaling_up)
            list_instances(autoscaler, pool);
        group->provisioned = registered_nodes(group) - group->nodes[NODE_NOT_STARTED];
        group->target = provider_target_size(autoscaler, pool);
        review_request(autoscaler, group, review_instances(autoscaler, pool));
        if (is_scaling_up(group) && !was_scaling_up) // only the next pass lists its instances
            request_pass(autoscaler);
    }
}

static bool is_tolerable(const Process *process, int64_t unready, int64_t nodes) {
    return unready <= flag_of(process, FLAG_OK_TOTAL_UNREADY_COUNT) ||
           unready * 100 <= flag_of(process, FLAG_MAX_TOTAL_UNREADY_PERCENTAGE) * nodes;
}

bool cluster_is_healthy(const Autoscaler *autoscaler) {
    MODELS("IsClusterHealthy");
    const Snapshot *snapshot = &autoscaler->snapshot;
    return is_tolerable(&autoscaler->process, snapshot->unready, (int64_t)snapshot->bins.count);
}

bool group_is_healthy(const Autoscaler *autoscaler, const NodeGroup *group) {
    MODELS("IsNodeGroupHealthy");
    int32_t expected = group->target - group->long_unregistered - group->request.increase;
    if (registered_nodes(group) + group->unregistered == 0)
        return group->target == 0 || expected == 0;
    return is_tolerable(&autoscaler->process, expected - group->nodes[NODE_READY],
                        registered_nodes(group) - group->nodes[NODE_DELETED]);
}

static int32_t missing_nodes(Autoscaler *autoscaler, const NodeGroup *group) {
    MODELS("GetUpcomingNodes");
    if (is_on(&autoscaler->process, SWITCH_UPCOMING_NEEDS_REQUEST) &&
        (group->request.increase == 0 || group_is_backed_off(autoscaler, group)))
        return 0;
    return GREATER(group->target - group->nodes[NODE_READY] - group->nodes[NODE_UNREADY] -
                       group->long_unregistered,
                   0);
}

int32_t upcoming_nodes(Autoscaler *autoscaler, const NodeGroup *group) {
    AnyObject pool;
    return HOOKED(&autoscaler->process, HOOK_UPCOMING, missing_nodes(autoscaler, group),
                  copy_pool(autoscaler, (uint32_t)(group - autoscaler->groups), &pool));
}
