// revisionHistoryLimit, which is either absent or Gardener's 0.
#include "model/mcm/manager/deployment.h"

ApiError delete_empty_old_sets(const Deployment *d) {
    UPSTREAM(d->process, "cleanupMachineDeployment");
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && d->pool.spec.keeps_no_history && i < d->old_count; i++) {
        const MachineSet *set = &d->old[i];
        if (set->spec.replicas == 0 && set->status.counts.replicas == 0 &&
            set->meta.deleted == NO_STAMP &&
            set->status.counts.observed_generation >= set->meta.generation)
            error = ignore_not_found(client_delete(d->process, KIND_MACHINESET, set->meta.name));
    }
    return error;
}
