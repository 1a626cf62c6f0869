// Finding or creating the set of the deployment's template, and keeping it in step.
#include <string.h>

#include "model/mcm/manager/deployment.h"

static uint32_t next_revision(const Deployment *d) {
    uint32_t highest = 0;
    for (size_t i = 0; i < d->old_count; i++)
        highest = GREATER(highest, d->old[i].annotations.revision);
    return highest + 1;
}

// An annotation that the deployment has lost stays on the set.
static void copy_settings(const Deployment *d, MachineSet *set) {
    MODELS("SetNewMachineSetAnnotations");
    MODELS("SetNewMachineSetConfig");
    const SharedAnnotations *from = &d->pool.annotations.shared;
    SharedAnnotations *to = &set->annotations.shared;
    if (from->trigger_deletion != NULL && !is_on(d->process, SWITCH_KEEP_LIST_OFF_SETS) &&
        !deletion_lists_equal(from->trigger_deletion, to->trigger_deletion))
        to->trigger_deletion = from->trigger_deletion;
    if (from->scaler_time != NO_STAMP)
        to->scaler_time = from->scaler_time;
    if (from->effective_creation_seconds != 0)
        to->effective_creation_seconds = from->effective_creation_seconds;
    if (d->pool.meta.other_metadata != 0)
        set->meta.other_metadata = d->pool.meta.other_metadata;
    set->annotations.revision = GREATER(set->annotations.revision, next_revision(d));
    if (!machine_config_equal(set->spec.config, d->pool.spec.config))
        set->spec.config = d->pool.spec.config;
    if (is_on(d->process, SWITCH_PRESERVATION))
        set->spec.auto_preserve_max = d->pool.spec.auto_preserve_max;
}

static void hand_down(const Deployment *d, MachineSet *set) {
    (void)HOOKED(d->process, HOOK_SET_ANNOTATIONS, (copy_settings(d, set), 0), &set->meta,
                 &d->pool.meta);
}

static ApiError sync_existing(Deployment *d) {
    MachineSet *set = d->newest = &d->newest_copy;
    *set = *d->listed;
    hand_down(d, set);
    if (memcmp(set, d->listed, sizeof *set) != 0)
        return client_update(d->process, set);
    if (d->pool.annotations.revision == set->annotations.revision &&
        d->pool.status.progress != PROGRESS_ABSENT)
        return API_OK;
    d->pool.annotations.revision = set->annotations.revision;
    if (d->pool.status.progress == PROGRESS_ABSENT)
        d->pool.status.progress = PROGRESS_SET_FOUND;
    Pool pool = d->pool;
    ApiError error = client_update(d->process, &pool);
    pool.status = d->pool.status;
    return error != API_OK ? error : client_update_status(d->process, &pool);
}

static ApiError find_in_cache(const Deployment *d, MachineSet *found) {
    const Series *owned = lister_owned(d->process, KIND_MACHINESET, d->pool.meta.name.owner);
    FOR_EACH_NUMBER (number, owned) {
        const MachineSet *set = series_find(owned, number);
        if (set->spec.template_number == d->pool.spec.template_number) {
            *found = *set;
            return API_OK;
        }
    }
    return API_NOT_FOUND;
}

static ApiError create(Deployment *d) {
    int32_t replicas = d->pool.spec.replicas;
    MachineSet *set = &d->newest_copy;
    *set = (MachineSet){
        .meta = {.name = d->pool.meta.name, .kind = KIND_MACHINESET},
        .annotations = {.desired_replicas = replicas,
                        .max_replicas = replicas + max_surge(d->spec, &d->pool)},
        .spec = {.config = d->pool.spec.config,
                 .replicas = newest_set_replicas(d, 0),
                 .template_number = d->pool.spec.template_number},
    };
    hand_down(d, set);
    ApiError error = client_create(d->process, set);
    if (error == API_ALREADY_EXISTS) { // an earlier pass made it, which the cache did not show
        PROBE(d->process->sim, "mcm/set-exists-already");
        error = find_in_cache(d, set);
        if (error != API_OK)
            return error;
        d->newest = set;
        if (d->pool.annotations.revision == next_revision(d))
            return API_OK;
    } else {
        d->newest = error == API_OK ? set : NULL;
        d->pool.status.progress =
            error == API_OK ? PROGRESS_SET_CREATED : PROGRESS_SET_CREATE_FAILED;
    }
    d->pool.annotations.revision = next_revision(d); // a status write does not save this
    ApiError status_error = write_deployment_status(d, d->pool.status);
    return error != API_OK ? error : status_error;
}

ApiError sync_newest_set(Deployment *d, SetLookup lookup) {
    UPSTREAM(d->process, "getNewMachineSet");
    if (d->listed != NULL)
        return sync_existing(d);
    return lookup == FIND_OR_CREATE ? create(d) : API_OK;
}
