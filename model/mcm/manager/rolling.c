// RollingUpdate: grow the newest set within the surge, and shrink the old ones as far as
// availability allows.
#include "model/mcm/manager/deployment.h"

// Takes up to `*budget` replicas from a set. Returns false if the write fails.
static bool shrink(const Deployment *d, MachineSet *set, int32_t most, int32_t *budget) {
    int32_t taken = LESSER(most, *budget);
    *budget -= taken;
    return resize_set(d, set, set->spec.replicas - taken, set) == API_OK;
}

static bool drop_unhealthy(const Deployment *d, MachineSet *sets, size_t count, int32_t *budget) {
    UPSTREAM(d->process, "cleanupUnhealthyReplicas");
    for (size_t i = 0; *budget > 0 && i < count; i++) {
        int32_t unhealthy = sets[i].spec.replicas - sets[i].status.counts.available;
        // A set that still reports more than it wants is an error to upstream.
        if (unhealthy < 0 || !shrink(d, &sets[i], unhealthy, budget))
            return false;
    }
    return true;
}

static bool drop_spare(const Deployment *d, MachineSet *sets, size_t count, int32_t *dropped) {
    UPSTREAM(d->process, "scaleDownOldMachineSetsForRollingUpdate");
    int32_t spare = d->newest->status.counts.available - min_available(d);
    for (size_t i = 0; i < count; i++)
        spare += sets[i].status.counts.available;
    int32_t budget = spare;
    for (size_t i = 0; i < count && budget > 0; i++)
        if (!shrink(d, &sets[i], sets[i].spec.replicas, &budget))
            return false;
    *dropped += spare - budget;
    return true;
}

// Returns whether it shrank any; errors read as "no".
static bool shrink_old_sets(const Deployment *d) {
    MODELS("reconcileOldMachineSets");
    SetTotals totals = set_totals(d);
    int32_t newest_unavailable = d->newest->spec.replicas - d->newest->status.counts.available;
    int32_t allowed = totals.wanted - min_available(d) - newest_unavailable;
    if (totals.old_wanted == 0 || allowed <= 0)
        return false;
    MachineSet *active = SCRATCH_ARRAY(d->process->sim, MachineSet, d->old_count);
    size_t count = 0;
    for (size_t i = 0; i < d->old_count; i++)
        if (d->old[i].spec.replicas > 0)
            active[count++] = d->old[i];
    int32_t budget = allowed;
    if (!drop_unhealthy(d, active, count, &budget))
        return false;
    int32_t dropped = allowed - budget;
    return drop_spare(d, active, count, &dropped) && dropped > 0;
}

static int32_t next_size(const Deployment *d) {
    MODELS("reconcileNewMachineSet");
    int32_t current = d->newest->spec.replicas;
    return current >= d->pool.spec.replicas ? d->pool.spec.replicas
                                            : newest_set_replicas(d, current);
}

ApiError rollout_rolling(Deployment *d) {
    UPSTREAM(d->process, "rolloutRolling");
    ApiError error = sync_newest_set(d, FIND_OR_CREATE);
    if (error != API_OK)
        return error;
    taint_old_nodes(d);
    disable_scale_down(d);
    int32_t size = next_size(d);
    if (size != d->newest->spec.replicas) {
        error = resize_set(d, d->newest, size, NULL);
    } else if (!shrink_old_sets(d) && deployment_is_complete(d, &d->pool.status)) {
        error = enable_scale_down(d);
        if (error == API_OK)
            error = HOOKED(d->process, HOOK_UNTAINT, untaint_newest_nodes(d), &d->newest->meta);
        if (error == API_OK)
            error = delete_empty_old_sets(d);
    }
    return error != API_OK ? error : sync_rollout_status(d);
}
