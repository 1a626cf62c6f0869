// Recreate: empty the old sets, and only when their last machine has gone fill the newest.
#include "model/mcm/manager/deployment.h"

static bool old_machines_remain(const Deployment *d) {
    MODELS("oldMachinesRunning");
    for (size_t i = 0; i < d->old_count; i++)
        if (d->old[i].status.counts.replicas > 0)
            return true;
    return d->old_machines_exist;
}

static ApiError fill_newest_set(Deployment *d) {
    ApiError error = d->newest == NULL ? sync_newest_set(d, FIND_OR_CREATE) : API_OK;
    if (error == API_OK)
        error = resize_set(d, d->newest, d->pool.spec.replicas, NULL);
    if (error != API_OK || !deployment_is_complete(d, &d->pool.status))
        return error;
    error = enable_scale_down(d);
    return error != API_OK ? error : delete_empty_old_sets(d);
}

ApiError rollout_recreate(Deployment *d) {
    UPSTREAM(d->process, "rolloutRecreate");
    ApiError error = sync_newest_set(d, FIND_ONLY);
    if (error != API_OK)
        return error;
    disable_scale_down(d);
    for (size_t i = 0; error == API_OK && i < d->old_count; i++)
        error = resize_set(d, &d->old[i], 0, NULL);
    if (set_totals(d).old_wanted == 0 && !old_machines_remain(d))
        error = fill_newest_set(d);
    return error != API_OK ? error : sync_rollout_status(d);
}
