// InPlaceUpdate: machines are updated where they stand, and then change sets.
#include "model/mcm/manager/in_place.h"

// The patch has all labels of the cached copy, so one that has just been removed comes back.
static void patch_scale_up_disabled(AnyObject *live, const AnyObject *wanted) {
    live->machineset.annotations.scale_up_disabled = true;
    live->machineset.labels.frozen |= wanted->machineset.labels.frozen;
}

// Or else an old set would replace each machine that leaves it.
static ApiError disable_old_scale_up(const Deployment *d) {
    UPSTREAM(d->process, "labelMachineSets");
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < d->old_count; i++) {
        MachineSet set = d->old[i];
        error = client_patch(d->process, &set, patch_scale_up_disabled);
    }
    return error;
}

static ApiError grow_newest_set(const Deployment *d, bool *acted) {
    UPSTREAM(d->process, "reconcileNewMachineSetInPlace");
    int32_t replicas = d->pool.spec.replicas;
    int32_t current = d->newest->spec.replicas;
    int32_t old = set_totals(d).old_wanted;
    int32_t size = replicas;
    if (current < replicas && old + current < replicas) {
        size = replicas - old;
    } else if (current < replicas) {
        int32_t transferred = 0;
        ApiError error = transfer_updated_machines(d, &transferred);
        if (error != API_OK)
            return error;
        size = current + transferred;
    }
    *acted = size != current;
    return resize_set(d, d->newest, size, NULL);
}

static ApiError advance_old_sets(const Deployment *d, bool *acted) {
    UPSTREAM(d->process, "reconcileOldMachineSetsInPlace");
    ApiError error = API_OK;
    if (set_totals(d).old_wanted == 0)
        return error;
    if (d->newest->spec.replicas != d->pool.spec.replicas)
        return d->spec->strategy == STRATEGY_IN_PLACE_MANUAL ? API_OK : select_for_update(d, acted);
    *acted = true;
    for (size_t i = 0; error == API_OK && i < d->old_count; i++)
        error = resize_set(d, &d->old[i], 0, NULL);
    return error;
}

static ApiError prepare_old_sets(const Deployment *d) {
    ApiError error = old_sets_are_serving(d) ? disable_old_scale_up(d) : API_OK;
    if (error != API_OK)
        return error;
    disable_scale_down(d);
    taint_old_nodes(d);
    return label_candidates(d);
}

ApiError rollout_in_place(Deployment *d) {
    UPSTREAM(d->process, "rolloutInPlace");
    bool acted = false;
    ApiError error = policy_has_target_cluster(d->process->policy)
                         ? sync_newest_set(d, FIND_OR_CREATE)
                         : API_OTHER;
    if (error == API_OK)
        error = prepare_old_sets(d);
    if (error == API_OK)
        error = finish_transfers(d);
    if (error == API_OK)
        error = grow_newest_set(d, &acted);
    if (error == API_OK && !acted)
        error = advance_old_sets(d, &acted);
    if (error == API_OK && !acted && deployment_is_complete(d, &d->pool.status)) {
        error = enable_scale_down(d);
        if (error == API_OK)
            error = delete_empty_old_sets(d);
    }
    return error != API_OK ? error : sync_rollout_status(d);
}
