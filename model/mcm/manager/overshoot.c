// The safety controller that freezes a set with too many machines, so that it creates no more.
#include "model/mcm/manager/manager.h"
#include "model/mcm/options.h"

// Each writes the condition and then the label, on a live copy.
static ApiError set_deployment_frozen(Process *process, Name name, bool frozen) {
    UPSTREAM(process, frozen ? "freezeMachineDeployment" : "unfreezeMachineDeployment");
    Pool pool;
    ApiError error = client_get(process, name, &pool);
    pool.status.frozen = frozen;
    if (error == API_OK)
        error = client_update_status(process, &pool);
    if (error != API_OK)
        return error;
    pool.tags.frozen = frozen;
    pool.tags.unfreeze &= frozen;
    return client_update(process, &pool);
}

static ApiError set_machine_set_frozen(Process *process, Name name, bool frozen) {
    UPSTREAM(process, frozen ? "freezeMachineSetAndDeployment" : "unfreezeMachineSet");
    MachineSet set;
    ApiError error = client_get(process, name, &set);
    set.status.frozen = frozen;
    if (error == API_OK)
        error = client_update_status(process, &set);
    if (error != API_OK)
        return error;
    set.tags.frozen = frozen;
    set.tags.unfreeze &= frozen;
    return client_update(process, &set);
}

static bool is_frozen(const MachineSet *set) {
    return set->tags.frozen || set->status.frozen;
}

// Changes at most one set a pass. Terminating machines count.
static void freeze_or_thaw_one_set(Process *process) {
    UPSTREAM(process, "checkAndFreezeORUnfreezeMachineSets");
    const Store *cache = &process->cache;
    FOR_EACH_OBJECT (MachineSet, set, cache) {
        Name name = set->meta.name;
        const Pool *pool = store_pool(cache, name_of_owner(name));
        const PoolSpec *spec = &process->spec->pools[name.owner];
        if (pool != NULL && spec->strategy == STRATEGY_RECREATE)
            return; // it has no maxSurge, which upstream takes for an error
        bool owned = pool != NULL;
        int64_t limit =
            flag_of(process, FLAG_SAFETY_UP) +
            (owned ? pool->spec.replicas + quota_of(spec->max_surge, pool->spec.replicas, ROUND_UP)
                   : 2 * set->spec.replicas);
        int32_t machines = store_set_index(cache, name)->counts.total;
        if (!set->tags.frozen && machines >= limit) {
            if (set_machine_set_frozen(process, name, true) == API_OK && owned)
                set_deployment_frozen(process, name_of_owner(name), true);
            return;
        }
        if (is_frozen(set) && machines <= limit - flag_of(process, FLAG_SAFETY_DOWN)) {
            if (!owned || set_deployment_frozen(process, name_of_owner(name), false) == API_OK)
                set_machine_set_frozen(process, name, false);
            return;
        }
    }
}

// syncMachineDeploymentFreezeState
static ApiError sync_freeze_state(Process *process, const Pool *pool) {
    const Series *sets = store_owned(&process->cache, KIND_MACHINESET, pool->meta.name.owner);
    bool frozen = false;
    FOR_EACH_NUMBER (number, sets)
        frozen |= is_frozen(series_find(sets, number));
    if (pool->tags.frozen == frozen && pool->status.frozen == frozen)
        return API_OK;
    return set_deployment_frozen(process, pool->meta.name, frozen);
}

static ApiError thaw_on_request(Process *process, Name pool) {
    UPSTREAM(process, "unfreezeMachineDeploymentsWithUnfreezeAnnotation");
    ApiError error = set_deployment_frozen(process, pool, false);
    FOR_EACH_NUMBER (number, store_owned(&process->cache, KIND_MACHINESET, pool.owner)) {
        MachineSet set;
        if (error == API_OK)
            error = client_get(process, ((Name){pool.owner, number}), &set);
        set.tags.unfreeze = true;
        if (error == API_OK)
            error = client_update(process, &set);
    }
    return error;
}

ApiError reconcile_overshoot(Process *process, Name key) {
    ControllerManager *manager = manager_of(process);
    const Store *cache = &process->cache;
    freeze_or_thaw_one_set(process);
    task_sleep(process->sim, CACHE_SYNC_WAIT);
    FOR_EACH_OBJECT (Pool, pool, cache)
        if (sync_freeze_state(process, pool) != API_OK)
            break;
    task_sleep(process->sim, CACHE_SYNC_WAIT);
    FOR_EACH_OBJECT (Pool, pool, cache)
        if (pool->tags.unfreeze && thaw_on_request(process, pool->meta.name) != API_OK)
            break;
    task_sleep(process->sim, CACHE_SYNC_WAIT);
    ApiError error = API_OK;
    FOR_EACH_OBJECT (MachineSet, set, cache)
        if (error == API_OK && set->tags.unfreeze) // unfreezeMachineSetsWithUnfreezeAnnotation
            error = set_machine_set_frozen(process, set->meta.name, false);
    queue_add_after(&manager->overshoot, key, flag_of(process, FLAG_OVERSHOOTING_PERIOD));
    return error;
}
