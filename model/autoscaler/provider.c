#include "model/autoscaler/provider.h"

#include "model/autoscaler/priorities.h"
#include "model/autoscaler/writes.h"

int32_t provider_target_size(Autoscaler *autoscaler, uint32_t pool) {
    const Pool *cached = cached_pool(&autoscaler->process, pool);
    return cached != NULL ? cached->spec.replicas : 0;
}

// A pool without limits is fixed: Gardener lists it with its size as both.
static bool is_fixed(const Autoscaler *autoscaler, uint32_t pool) {
    return !autoscaler->groups[pool].listed || autoscaler->groups[pool].limits.max == UNSET;
}

int32_t provider_spare_nodes(Autoscaler *autoscaler, uint32_t pool) {
    if (is_fixed(autoscaler, pool))
        return 0;
    return provider_target_size(autoscaler, pool) - autoscaler->groups[pool].limits.min;
}

int32_t provider_room(Autoscaler *autoscaler, uint32_t pool) {
    if (is_fixed(autoscaler, pool))
        return 0;
    return autoscaler->groups[pool].limits.max - provider_target_size(autoscaler, pool);
}

Membership provider_membership(Autoscaler *autoscaler, Name name) {
    MODELS("NodeGroupForNode");
    Process *process = &autoscaler->process;
    const Machine *machine = cached_machine(process, name);
    if (machine == NULL)
        return MEMBER_NONE;
    Name set = machine_set_name(machine);
    if (store_machineset(lister_view(process, KIND_MACHINESET, set), set) == NULL)
        return MEMBER_UNKNOWN;
    return autoscaler->groups[name.owner].listed ? MEMBER_LISTED : MEMBER_NONE;
}

// One attempt, whose failure is only logged.
static void cordon(Autoscaler *autoscaler, Name name) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "cordonNodes");
    Node node;
    if (!is_on(process, SWITCH_CORDON_LISTED) || lister_get(process, name, &node) != API_OK ||
        node.spec.unschedulable || node.annotations.scale_down_disabled)
        return;
    request_pass(autoscaler);
    node.spec.unschedulable = true;
    client_update(process, &node);
}

// After a restart has cleaned the hard taints, this is all that keeps pods off a chosen node.
static void cordon_listed_nodes(Autoscaler *autoscaler, const DeletionList *list) {
    Process *process = &autoscaler->process;
    for (size_t i = 0; list != NULL && i < list->count; i++) {
        const Machine *machine = cached_machine(process, list->entries[i].machine);
        if (machine != NULL && machine->labels.has_node &&
            entry_is_understood(process->policy, &list->entries[i]))
            cordon(autoscaler, machine->meta.name);
    }
}

// Both of MCM's processes are containers of one pod. Its Deployment is
// no object here, so this is the one thing that the autoscaler learns without a cache.
static bool mcm_is_available(const Process *process) {
    MODELS("checkMCMAvailableReplicas");
    return !process_sees_down(process, PROCESS_MCM) &&
           !process_sees_down(process, PROCESS_PROVIDER);
}

static ApiError refresh_group(Autoscaler *autoscaler, uint32_t index) {
    const Pool *pool = cached_pool(&autoscaler->process, index);
    if (pool == NULL) {
        PROBE(autoscaler->process.sim, "autoscaler/listed-pool-is-gone");
        return API_NOT_FOUND;
    }
    if (is_on(&autoscaler->process, SWITCH_RESET_BY_COUNT))
        return reset_needed_machines(autoscaler, pool);
    cordon_listed_nodes(autoscaler, pool->annotations.shared.trigger_deletion);
    return API_OK;
}

bool provider_is_at_rest(Autoscaler *autoscaler, uint32_t pool) {
    Process *process = &autoscaler->process;
    const Pool *cached = cached_pool(process, pool);
    return cached != NULL && cached->annotations.shared.trigger_deletion == NULL &&
           store_pool_counts(lister_view_owned(process, KIND_MACHINE, pool), pool).marked == 0;
}

ApiError provider_refresh(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "Refresh");
    if (!mcm_is_available(process)) {
        PROBE(process->sim, "autoscaler/mcm-is-down");
        return API_OTHER;
    }
    ApiError result = API_OK;
    FOR_EACH_NUMBER (index, &autoscaler->busy) {
        if (autoscaler->groups[index].listed && refresh_group(autoscaler, index) != API_OK)
            result = API_OTHER;
    }
    return result;
}

// The size is absolute, so a retry undoes whatever change made the first attempt conflict.
static ApiError set_size(Process *process, Name name, int32_t size) {
    UPSTREAM(process, "SetMachineDeploymentSize");
    Time began = process_now(process);
    ApiError error = API_OK;
    do {
        Pool pool;
        error = lister_get(process, name, &pool);
        if (error != API_OK)
            continue;
        if (pool.spec.replicas >= size && is_rolling_out(&pool))
            return API_OTHER;
        pool.spec.replicas = size;
        error = client_update(process, &pool);
    } while (should_retry(process, began, error));
    return error;
}

static ApiError increase_size(Autoscaler *autoscaler, uint32_t pool, int32_t by) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "IncreaseSize");
    // The first generation's deletions ignore the mutex, so it is always free there.
    Mutex *scaling = &autoscaler->groups[pool].scaling;
    mutex_lock(process->sim, scaling, FOREVER);
    int32_t size = provider_target_size(autoscaler, pool) + by;
    ApiError error =
        by > provider_room(autoscaler, pool) ? API_OTHER : set_size(process, (Name){pool, 0}, size);
    mutex_unlock(process->sim, scaling);
    return error;
}

ApiError provider_increase_size(Autoscaler *autoscaler, uint32_t pool, int32_t by) {
    AnyObject copy;
    return HOOKED(&autoscaler->process, HOOK_INCREASE_SIZE, increase_size(autoscaler, pool, by),
                  copy_pool(autoscaler, pool, &copy), .number = by);
}

// Returns false if a rollout lets none of them go.
static bool pass_rollout_guard(Process *process, Victims *victims) {
    uint32_t index = victims->machines[0].owner;
    AnyObject copy;
    const Pool *pool = as_pool(lister_copy(process, KIND_POOL, (Name){index, 0}, &copy));
    MODELS("isRollingUpdateFinished");
    if (pool->meta.version == 0 ||
        HOOKED(process, HOOK_ROLLOUT_FINISHED, !is_rolling_out(pool), &pool->meta))
        return pool->meta.version != 0;
    PROBE(process->sim, "autoscaler/rollout-guards-deletion");
    if (victims->node != NULL || !is_on(process, SWITCH_DELETE_UNREGISTERED_IN_ROLLOUT))
        return false;
    // The rollout's surge is no replica, and deleting it as one would cost a node.
    const Store *cache = lister_view(process, KIND_NODE, (Name){index, NAME_ANY});
    int64_t unfilled = pool->spec.replicas - (int64_t)store_owned(cache, KIND_NODE, index)->count;
    victims->count = LESSER(victims->count, (size_t)GREATER(unfilled, 0));
    return victims->count > 0;
}

static ApiError list_and_lower_replicas(Autoscaler *autoscaler, Victims victims) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "scaleDownMachineDeployment");
    Time began = process_now(process);
    ApiError error = API_OK;
    do {
        Pool pool;
        error = lister_get(process, name_of_owner(victims.machines[0]), &pool);
        if (error != API_OK)
            continue;
        if (list_for_deletion(&pool, process->policy, arena_of(autoscaler), process_stamp(process),
                              victims.machines, victims.count) == 0) {
            PROBE(process->sim, "autoscaler/machine-is-listed-already");
            return API_OK;
        }
        error = client_update(process, &pool);
    } while (should_retry(process, began, error));
    if (error == API_OK && victims.node != NULL)
        cordon(autoscaler, victims.node->meta.name);
    return error;
}

static bool is_spared(const Process *process, const Machine *machine, const Node *node) {
    return machine_is_leaving(process->policy, machine) ||
           (machine_is_preserved(machine) && is_on(process, SWITCH_SPARE_PRESERVED)) ||
           (node != NULL && node->annotations.scale_down_disabled);
}

// Machines are judged before the wait for the mutex.
static ApiError delete_by_listing(Autoscaler *autoscaler, Victims victims) {
    MODELS("ForceDeleteNodes");
    MODELS("deleteMachines");
    Process *process = &autoscaler->process;
    size_t kept = 0;
    for (size_t i = 0; i < victims.count; i++)
        if (!is_spared(process, cached_machine(process, victims.machines[i]), victims.node))
            victims.machines[kept++] = victims.machines[i];
    victims.count = kept;
    if (kept == 0) {
        PROBE(process->sim, "autoscaler/every-machine-is-spared");
        return is_on(process, SWITCH_SPARING_ALL_SUCCEEDS) ? API_OK : API_OTHER;
    }

    Mutex *scaling = &autoscaler->groups[victims.machines[0].owner].scaling;
    mutex_lock(process->sim, scaling, FOREVER);
    ApiError error = pass_rollout_guard(process, &victims)
                         ? list_and_lower_replicas(autoscaler, victims)
                         : API_OTHER;
    mutex_unlock(process->sim, scaling);
    return error;
}

static ApiError delete_nodes(Autoscaler *autoscaler, Victims victims) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "DeleteNodes");
    uint32_t pool = victims.machines[0].owner;
    // However many are to go, one place above the minimum is enough.
    if (provider_spare_nodes(autoscaler, pool) <= 0)
        return API_OTHER;
    for (size_t i = 0; i < victims.count; i++) {
        Machine machine;
        ApiError error = lister_get(process, victims.machines[i], &machine);
        if (error != API_OK)
            return error;
    }
    if (is_on(process, SWITCH_LIST_DELETIONS))
        return delete_by_listing(autoscaler, victims);
    return pass_rollout_guard(process, &victims) ? delete_by_priority(autoscaler, victims)
                                                 : API_OTHER;
}

ApiError provider_delete_nodes(Autoscaler *autoscaler, Victims victims) {
    AnyObject pool;
    return HOOKED(&autoscaler->process, HOOK_DELETE_NODES, delete_nodes(autoscaler, victims),
                  copy_pool(autoscaler, victims.machines[0].owner, &pool),
                  .number = (int64_t)victims.count);
}
