#include "model/mcm/manager/deployment.h"

static void list_sets(Deployment *d) {
    MODELS("getMachineSetsForMachineDeployment");
    MODELS("getMachineMapForMachineDeployment");
    uint32_t pool = d->pool.meta.name.owner;
    const Store *cache = lister_view_owned(d->process, KIND_MACHINESET, pool);
    const Series *owned = store_owned(cache, KIND_MACHINESET, pool);
    d->old = SCRATCH_ARRAY(d->process->sim, MachineSet, owned->count);
    FOR_EACH_NUMBER (number, owned) {
        const MachineSet *set = series_find(owned, number);
        if (set->spec.template_number == d->pool.spec.template_number) {
            d->old[owned->count - 1] = *set; // the place that the old sets leave free
            d->listed = &d->old[owned->count - 1];
        } else {
            d->old[d->old_count++] = *set;
            d->old_machines_exist |= store_set_index(cache, set->meta.name)->counts.total > 0;
        }
    }
}

static void set_finalizer(const Deployment *d, bool present) {
    UPSTREAM(d->process, "updateMachineDeploymentFinalizers");
    Pool pool;
    do {
        if (client_get(d->process, d->pool.meta.name, &pool) != API_OK)
            return;
        pool.meta.finalizer = present;
    } while (client_update(d->process, &pool) != API_OK);
}

static void delete_set(void *context, size_t index) {
    const Deployment *d = context;
    UPSTREAM(d->process, "terminateMachineSets");
    if (d->old[index].meta.deleted == NO_STAMP)
        client_delete(d->process, KIND_MACHINESET, d->old[index].meta.name);
}

static ApiError terminate(Deployment *d) {
    size_t sets = d->old_count + (d->listed != NULL);
    if (sets == 0) {
        set_finalizer(d, false);
        return API_OK;
    }
    task_each(d->process->sim, sets, delete_set, d);
    ApiError error = sync_newest_set(d, FIND_ONLY);
    return error != API_OK ? error : sync_deployment_status(d);
}

// Follows a change of replicas, and rolls nothing out.
static ApiError sync_sizes(Deployment *d) {
    UPSTREAM(d->process, "sync");
    ApiError error = sync_newest_set(d, FIND_ONLY);
    if (error == API_OK)
        error = scale_sets(d);
    if (error == API_OK && d->pool.spec.paused)
        error = delete_empty_old_sets(d);
    return error != API_OK ? error : sync_deployment_status(d);
}

static ApiError sync_deployment(Deployment *d) {
    if (!d->pool.meta.finalizer && d->pool.meta.deleted == NO_STAMP)
        set_finalizer(d, true);
    list_sets(d);
    if (d->pool.meta.deleted != NO_STAMP)
        return terminate(d);
    ApiError error = check_paused_condition(d);
    if (error == API_OK)
        error = mark_machines_for_deletion(d);
    if (error == API_OK && !d->pool.spec.paused)
        error = sync_newest_set(d, FIND_ONLY); // isScalingEvent does this, and drops what it wrote
    if (error != API_OK)
        return error;
    if (d->pool.spec.paused ||
        HOOKED(d->process, HOOK_SCALING_EVENT, is_scaling_event(d), &d->pool.meta))
        return sync_sizes(d);
    if (d->spec->strategy == STRATEGY_ROLLING)
        return rollout_rolling(d);
    return d->spec->strategy == STRATEGY_RECREATE ? rollout_recreate(d) : rollout_in_place(d);
}

ApiError reconcile_deployment(Process *process, Name name) {
    UPSTREAM(process, "reconcileClusterMachineDeployment");
    Deployment d = {.process = process, .spec = &process->spec->pools[name.owner]};
    ApiError error = client_get(process, name, &d.pool);
    if (error != API_OK)
        return ignore_not_found(error);
    error = HOOKED(process, HOOK_DEPLOYMENT, sync_deployment(&d), &d.pool.meta);
    queue_add_after(&manager_of(process)->deployments, name, RESYNC_PERIOD);
    return error;
}
