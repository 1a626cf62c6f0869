// The safety controller that freezes a set with too many machines, so that it creates no more.
#include "model/mcm/manager/manager.h"
#include "model/mcm/options.h"

// Each writes the condition and then the label, on a live copy.
static ApiError write_deployment_freeze(Process *process, Name name, bool frozen) {
    Pool pool;
    ApiError error = client_get(process, name, &pool);
    pool.status.frozen = frozen;
    if (error == API_OK)
        error = client_update_status(process, &pool);
    if (error != API_OK)
        return error;
    pool.labels.frozen = frozen;
    pool.annotations.unfreeze &= frozen;
    return client_update(process, &pool);
}

static ApiError write_set_freeze(Process *process, Name name, bool frozen) {
    MachineSet set;
    ApiError error = client_get(process, name, &set);
    set.status.frozen = frozen;
    if (error == API_OK)
        error = client_update_status(process, &set);
    if (error != API_OK)
        return error;
    set.labels.frozen = frozen;
    set.annotations.unfreeze &= frozen;
    return client_update(process, &set);
}

static ApiError freeze_deployment(Process *process, Name name) {
    UPSTREAM(process, "freezeMachineDeployment");
    return write_deployment_freeze(process, name, true);
}

static ApiError thaw_deployment(Process *process, Name name) {
    UPSTREAM(process, "unfreezeMachineDeployment");
    return write_deployment_freeze(process, name, false);
}

static ApiError freeze_set(Process *process, Name name) {
    UPSTREAM(process, "freezeMachineSetAndDeployment");
    PROBE(process->sim, "mcm/set-freezes");
    return write_set_freeze(process, name, true);
}

static ApiError thaw_set(Process *process, Name name) {
    UPSTREAM(process, "unfreezeMachineSet");
    return write_set_freeze(process, name, false);
}

static bool is_frozen(const MachineSet *set) {
    return set->labels.frozen || set->status.frozen;
}

// Changes at most one set a pass. Terminating machines count.
static ApiError freeze_or_thaw_one_set(Process *process) {
    UPSTREAM(process, "checkAndFreezeORUnfreezeMachineSets");
    const Store *cache = lister_view(process, KIND_MACHINESET, EVERY_NAME);
    FOR_EACH_OBJECT (MachineSet, set, cache) {
        Name name = set->meta.name;
        const Pool *pool =
            store_pool(lister_view(process, KIND_POOL, name_of_owner(name)), name_of_owner(name));
        const PoolSpec *spec = &process->spec->pools[name.owner];
        if (pool != NULL && spec->strategy == STRATEGY_RECREATE)
            return API_OTHER; // it has no maxSurge, which upstream takes for an error
        bool owned = pool != NULL;
        int64_t limit = flag_of(process, FLAG_SAFETY_UP) +
                        (owned ? pool->spec.replicas + scaled_value(pool->spec.max_surge,
                                                                    pool->spec.replicas, ROUND_UP)
                               : 2 * set->spec.replicas);
        int32_t machines =
            store_set_index(lister_view_owned(process, KIND_MACHINE, name.owner), name)
                ->counts.total;
        AnyObject copy;
        bool is_labelled = set->labels.frozen, was_frozen = is_frozen(set);
        limit = HOOKED(process, HOOK_FREEZE_LIMIT, limit,
                       lister_copy(process, KIND_MACHINESET, name, &copy));
        if (!is_labelled && machines >= limit) {
            ApiError error = freeze_set(process, name);
            return error == API_OK && owned ? freeze_deployment(process, name_of_owner(name))
                                            : error;
        }
        if (was_frozen && machines <= limit - flag_of(process, FLAG_SAFETY_DOWN)) {
            ApiError error = owned ? thaw_deployment(process, name_of_owner(name)) : API_OK;
            return error == API_OK ? thaw_set(process, name) : error;
        }
    }
    return API_OK;
}

static ApiError sync_freeze_state(Process *process, const Pool *pool) {
    MODELS("syncMachineDeploymentFreezeState");
    const Series *sets = lister_owned(process, KIND_MACHINESET, pool->meta.name.owner);
    bool frozen = false;
    FOR_EACH_NUMBER (number, sets)
        frozen |= is_frozen(series_find(sets, number));
    if (pool->labels.frozen == frozen && pool->status.frozen == frozen)
        return API_OK;
    return frozen ? freeze_deployment(process, pool->meta.name)
                  : thaw_deployment(process, pool->meta.name);
}

static ApiError thaw_on_request(Process *process, Name pool) {
    UPSTREAM(process, "unfreezeMachineDeploymentsWithUnfreezeAnnotation");
    ApiError error = thaw_deployment(process, pool);
    const Series *sets = lister_owned(process, KIND_MACHINESET, pool.owner);
    FOR_EACH_NUMBER (number, sets) {
        MachineSet set;
        if (error == API_OK)
            error = client_get(process, ((Name){pool.owner, number}), &set);
        set.annotations.unfreeze = true;
        if (error == API_OK)
            error = client_update(process, &set);
    }
    return error;
}

static ApiError sync_freeze_states(Process *process) {
    ApiError error = API_OK;
    const Store *cache = lister_view(process, KIND_POOL, EVERY_NAME);
    FOR_EACH_OBJECT (Pool, pool, cache)
        if (error == API_OK)
            error = sync_freeze_state(process, pool);
    return error;
}

static ApiError thaw_deployments_on_request(Process *process) {
    ApiError error = API_OK;
    const Store *cache = lister_view(process, KIND_POOL, EVERY_NAME);
    FOR_EACH_OBJECT (Pool, pool, cache)
        if (error == API_OK && pool->annotations.unfreeze)
            error = thaw_on_request(process, pool->meta.name);
    return error;
}

static ApiError thaw_sets_on_request(Process *process) {
    MODELS("unfreezeMachineSetsWithUnfreezeAnnotation");
    ApiError error = API_OK;
    const Store *cache = lister_view(process, KIND_MACHINESET, EVERY_NAME);
    FOR_EACH_OBJECT (MachineSet, set, cache)
        if (error == API_OK && set->annotations.unfreeze)
            error = thaw_set(process, set->meta.name);
    return error;
}

static uint32_t cache_changes(const Process *process) {
    return lister_changes(process, KIND_POOL) + lister_changes(process, KIND_MACHINESET) +
           lister_changes(process, KIND_MACHINE);
}

// Only the last step's error counts.
ApiError reconcile_overshoot(Process *process, Name key) {
    static ApiError (*const steps[OVERSHOOT_STEPS])(Process *) = {
        freeze_or_thaw_one_set, sync_freeze_states, thaw_deployments_on_request,
        thaw_sets_on_request};
    ControllerManager *manager = manager_of(process);
    ApiError error = API_OK;
    for (size_t i = 0; i < OVERSHOOT_STEPS; i++) {
        if (i > 0)
            task_sleep(process->sim, CACHE_SYNC_WAIT);
        // For speed: a step that found nothing to do finds nothing until the cache changes.
        uint32_t changes = cache_changes(process);
        uint64_t events = process->sim->events;
        error = manager->overshoot_idle_at[i] == changes ? API_OK : steps[i](process);
        if (process->sim->events == events)
            manager->overshoot_idle_at[i] = changes;
    }
    queue_add_after(&manager->overshoot, key, flag_of(process, FLAG_OVERSHOOTING_PERIOD));
    return error;
}
