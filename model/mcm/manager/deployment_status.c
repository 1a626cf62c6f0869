// A deployment's status, which is the sum of what its sets report.
#include <string.h>

#include "model/mcm/manager/deployment.h"

SetTotals set_totals(const Deployment *d) {
    MODELS("GetPreservedFailedReplicaCountForMachineSets");
    SetTotals totals = {0};
    for (size_t i = 0; i < set_count(d); i++) {
        const MachineSet *set = set_at(d, i);
        totals.wanted += set->spec.replicas;
        totals.old_wanted += i < d->old_count ? set->spec.replicas : 0;
        totals.reported.replicas += set->status.counts.replicas;
        totals.reported.ready += set->status.counts.ready;
        totals.reported.available += set->status.counts.available;
        totals.reported.preserved_failed += set->status.counts.preserved_failed;
        totals.reported.failed_machines += set->status.counts.failed_machines;
    }
    return totals;
}

bool deployment_is_complete(const Deployment *d, const PoolStatus *status) {
    MODELS("MachineDeploymentComplete");
    int32_t replicas = d->pool.spec.replicas;
    bool complete = status->updated == replicas && status->counts.replicas == replicas &&
                    status->counts.available == replicas &&
                    status->counts.observed_generation >= d->pool.meta.generation;
    return HOOKED(d->process, HOOK_COMPLETE, complete, &d->pool.meta);
}

static bool has_progressed(const PoolStatus *before, const PoolStatus *after) {
    MODELS("MachineDeploymentProgressing");
    return after->updated > before->updated ||
           after->counts.replicas - after->updated < before->counts.replicas - before->updated ||
           after->counts.ready > before->counts.ready ||
           after->counts.available > before->counts.available;
}

static PoolStatus calculate_status(const Deployment *d) {
    MODELS("calculateDeploymentStatus");
    SetTotals totals = set_totals(d);
    PoolStatus status = d->pool.status;
    status.counts = totals.reported;
    status.counts.observed_generation = d->pool.meta.generation;
    status.updated = d->newest != NULL ? d->newest->status.counts.replicas : 0;
    status.unavailable = GREATER(totals.wanted - status.counts.available, 0);
    status.minimum_available =
        status.counts.available >= min_available(d) - status.counts.preserved_failed;
    return status;
}

ApiError write_deployment_status(const Deployment *d, PoolStatus status) {
    Pool pool = d->pool;
    pool.status = status;
    return client_update_status(d->process, &pool);
}

ApiError sync_deployment_status(Deployment *d) {
    UPSTREAM(d->process, "syncMachineDeploymentStatus");
    PoolStatus status = calculate_status(d);
    // Upstream compares an empty list of failed machines with a missing one, and finds a change.
    if (status.counts.failed_machines != 0 && memcmp(&status, &d->pool.status, sizeof status) == 0)
        return API_OK;
    return write_deployment_status(d, status);
}

ApiError sync_rollout_status(Deployment *d) {
    UPSTREAM(d->process, "syncRolloutStatus");
    PoolStatus status = calculate_status(d);
    bool was_rolled_out =
        status.counts.replicas == status.updated && status.progress == PROGRESS_SET_AVAILABLE;
    if (!was_rolled_out && deployment_is_complete(d, &status)) {
        status.progress = PROGRESS_SET_AVAILABLE;
    } else if (!was_rolled_out && has_progressed(&d->pool.status, &status)) {
        status.progress = PROGRESS_SET_UPDATED;
        status.progressed_at = process_stamp(d->process);
    }
    status.replica_failure = false;
    for (size_t i = 0; i < set_count(d); i++)
        status.replica_failure |= set_at(d, i)->status.replica_failure;

    PoolStatus before = d->pool.status;
    before.counts.preserved_failed =
        status.counts.preserved_failed; // statusUpdateRequired overlooks it
    return memcmp(&status, &before, sizeof status) == 0 ? API_OK
                                                        : write_deployment_status(d, status);
}

ApiError check_paused_condition(Deployment *d) {
    UPSTREAM(d->process, "checkPausedConditions");
    if (d->pool.spec.paused == (d->pool.status.progress == PROGRESS_PAUSED))
        return API_OK;
    d->pool.status.progress = d->pool.spec.paused ? PROGRESS_PAUSED : PROGRESS_RESUMED;
    return write_deployment_status(d, d->pool.status);
}
