// The autoscaler names its victims on the deployment; the deployment controller marks each Machine
// and prunes the names that are dealt with.
#include <string.h>

#include "model/mcm/manager/deployment.h"

static DeletionList *draft_list(const Deployment *d) {
    DeletionList *draft = task_scratch(
        d->process->sim, deletion_list_size(d->pool.annotations.shared.trigger_deletion->count));
    draft->count = 0;
    return draft;
}

// Writes a draft, if it differs, to `pool`.
static ApiError write_list(Process *process, Pool *pool, const DeletionList *draft) {
    if (deletion_lists_equal(draft, pool->annotations.shared.trigger_deletion))
        return API_OK;
    size_t size = deletion_list_size(draft->count);
    pool->annotations.shared.trigger_deletion =
        draft->count == 0 ? NULL : memcpy(arena_alloc_raw(&process->sim->arena, size), draft, size);
    return client_update(process, pool);
}

// Whether the cache shows the machine as still to be removed.
static bool find_pending(Process *process, Name name, Machine *machine) {
    return lister_get(process, name, machine) == API_OK && !machine_is_failed_or_deleting(machine);
}

static ApiError mark(Process *process, Machine *machine, Stamp time) {
    MachineAnnotations *annotations = &machine->annotations;
    bool keeps_time =
        time == NO_STAMP || annotations->marked_at == time ||
        (annotations->marked_at != NO_STAMP && is_on(process, SWITCH_KEEP_FIRST_MARK_TIME));
    if (annotations->priority == PRIORITY_DELETE_FIRST && keeps_time)
        return API_OK;
    machine_set_priority(machine, PRIORITY_DELETE_FIRST);
    if (!keeps_time)
        annotations->marked_at = time;
    return client_update(process, machine);
}

// An entry with a time is the name of no machine here, and so is pruned.
static ApiError mark_by_name(const Deployment *d) {
    UPSTREAM(d->process, "setMachinePriorityAnnotationAndUpdateTriggeredForDeletion");
    MODELS("GetMachineNamesTriggeredForDeletion");
    const DeletionList *list = d->pool.annotations.shared.trigger_deletion;
    DeletionList *kept = draft_list(d);
    for (size_t i = 0; i < list->count; i++) {
        const DeletionEntry *entry = &list->entries[i];
        Machine machine;
        if (entry->marked_at != NO_STAMP || entry->extra_tilde ||
            !find_pending(d->process, entry->machine, &machine))
            continue;
        kept->entries[kept->count++] = *entry;
        ApiError error = mark(d->process, &machine, NO_STAMP);
        if (error != API_OK)
            return error;
    }
    Pool pool = d->pool;
    return write_list(d->process, &pool, kept);
}

// Bare names get the scaler time, which starts now if there is none.
static ApiError add_missing_times(Deployment *d) {
    UPSTREAM(d->process, "adjustingMachineDeploymentDeletionAnnotations");
    SharedAnnotations *annotations = &d->pool.annotations.shared;
    DeletionList *adjusted = draft_list(d);
    if (annotations->scaler_time == NO_STAMP)
        annotations->scaler_time = process_stamp(d->process);
    for (size_t i = 0; i < annotations->trigger_deletion->count; i++) {
        DeletionEntry entry = annotations->trigger_deletion->entries[i];
        if (entry.extra_tilde)
            continue;
        if (entry.marked_at == NO_STAMP)
            entry =
                (DeletionEntry){.machine = entry.machine, .marked_at = annotations->scaler_time};
        adjusted->entries[adjusted->count++] = entry;
    }
    return write_list(d->process, &d->pool, adjusted);
}

static ApiError mark_with_times(const Deployment *d) {
    UPSTREAM(d->process, "updateMachineAndMachineDeploymentDeletionAnnotations");
    MODELS("computeMachineTriggerDeletionData");
    MODELS("GetMachineNamesWithDeletionTimesTriggeredForDeletion");
    const DeletionList *list = d->pool.annotations.shared.trigger_deletion;
    DeletionList *kept = draft_list(d);
    Machine *machines = SCRATCH_ARRAY(d->process->sim, Machine, list->count);
    for (size_t i = 0; i < list->count; i++)
        if (stamp_is_time(list->entries[i].marked_at) &&
            find_pending(d->process, list->entries[i].machine, &machines[kept->count]))
            kept->entries[kept->count++] = list->entries[i];
    Pool pool = d->pool;
    ApiError error = write_list(d->process, &pool, kept);
    for (size_t i = 0; error == API_OK && i < kept->count; i++)
        error = mark(d->process, &machines[i], kept->entries[i].marked_at);
    return error;
}

ApiError mark_machines_for_deletion(Deployment *d) {
    const SharedAnnotations *annotations = &d->pool.annotations.shared;
    if (annotations->trigger_deletion == NULL || !is_on(d->process, SWITCH_DELETION_ANNOTATION))
        return API_OK;
    if (!is_on(d->process, SWITCH_DELETE_MARKED))
        return mark_by_name(d);
    ApiError error = add_missing_times(d);
    return error != API_OK || annotations->trigger_deletion == NULL ? error : mark_with_times(d);
}
