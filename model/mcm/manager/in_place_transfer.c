// Moves machines that have been updated in place to the newest set.
#include "model/mcm/manager/in_place.h"

// The opposite of isUpdateNotSuccessful.
static bool is_updated(const Conditions *conditions, const Node *node) {
    return conditions->in_place == IN_PLACE_SUCCESSFUL &&
           node->labels.update_result == UPDATE_RESULT_SUCCESSFUL;
}

// Upstream edits the cache's own node, so the edit stays there even if the write fails.
static ApiError update_cached_node(Process *process, Node *node) {
    lister_edit(process, &node->meta);
    return client_update(process, node);
}

// Upstream does not ask who cordoned the node.
static void uncordon(Process *process, Node *node) {
    AnyObject machine;
    if (node->spec.unschedulable &&
        HOOKED(process, HOOK_UNCORDON, (bool)true,
               lister_copy(process, KIND_MACHINE, node->meta.name, &machine)))
        node->spec.unschedulable = false;
}

static void patch_owner_and_label(AnyObject *live, const AnyObject *wanted) {
    live->machine.labels.set = wanted->machine.labels.set;
    live->machine.labels.update_successful = true;
}

static void patch_label_off(AnyObject *live, const AnyObject *wanted) {
    live->machine.labels.update_successful = false;
}

static ApiError transfer(const Deployment *d, Name name, int32_t *moved) {
    Process *process = d->process;
    Machine machine;
    Node node;
    ApiError error = lister_get(process, name, &machine);
    if (error == API_OK)
        error = lister_get(process, name, &node);
    if (error != API_OK)
        return ignore_not_found(error);
    if (!is_updated(&machine.status.conditions, &node) ||
        machine.status.phase == PHASE_IN_PLACE_UPDATING)
        return API_OK;
    machine.labels.set = d->newest->meta.name.number;
    error = client_patch(process, &machine, patch_owner_and_label);
    uncordon(process, &node);
    ++*moved;
    return error != API_OK ? error : update_cached_node(process, &node);
}

ApiError transfer_updated_machines(const Deployment *d, int32_t *transferred) {
    UPSTREAM(d->process, "transferMachinesFromOldToNewMachineSet");
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < d->old_count; i++) {
        Members members = list_members(d->process, &d->old[i]);
        int32_t moved = 0;
        for (size_t j = 0; error == API_OK && j < members.count; j++)
            if (members.items[j].has_node)
                error = transfer(d, members.items[j].name, &moved);
        if (error == API_OK)
            error = resize_set(d, &d->old[i], GREATER(d->old[i].spec.replicas - moved, 0), NULL);
        *transferred += moved;
    }
    return error;
}

// The label keeps a set from deleting a machine that its replicas do not cover yet.
static ApiError absorb_arrivals(const Deployment *d, Members members) {
    Machine *arrivals = SCRATCH_ARRAY(d->process->sim, Machine, members.count);
    const Store *cache = lister_view_owned(d->process, KIND_MACHINE, d->pool.meta.name.owner);
    int32_t count = 0;
    for (size_t i = 0; i < members.count; i++) {
        const Machine *machine = store_machine(cache, members.items[i].name);
        if (machine->labels.update_successful &&
            machine->status.conditions.in_place == IN_PLACE_SUCCESSFUL)
            arrivals[count++] = *machine;
    }
    int32_t replicas = d->newest->spec.replicas;
    int32_t uncovered = GREATER((int32_t)members.count - replicas, 0);
    ApiError error = resize_set(d, d->newest, replicas + LESSER(count, uncovered), NULL);
    for (int32_t i = 0; error == API_OK && i < count; i++)
        error = client_patch(d->process, &arrivals[i], patch_label_off);
    return error;
}

// A machine that has no node yet fails the whole pass.
static ApiError reopen(Process *process, const Member *member) {
    Node node;
    ApiError error = member->has_node ? lister_get(process, member->name, &node) : API_OTHER;
    if (error != API_OK || !is_updated(&node.status.conditions, &node))
        return error;
    node.labels.update_candidate = false;
    node.labels.update_selected = false;
    node.labels.update_result = UPDATE_RESULT_NONE;
    uncordon(process, &node);
    node_set_taint(&node, TAINT_PREFER_NO_SCHEDULE, false);
    node_set_taint(&node, TAINT_CRITICAL_COMPONENTS, true);
    return update_cached_node(process, &node);
}

ApiError finish_transfers(const Deployment *d) {
    UPSTREAM(d->process, "syncMachineSets");
    Members members = list_members(d->process, d->newest);
    ApiError error = absorb_arrivals(d, members);
    for (size_t i = 0; error == API_OK && i < members.count; i++)
        error = reopen(d->process, &members.items[i]);
    for (size_t i = 0; error == API_OK && i < d->old_count; i++) {
        const Store *cache = lister_view_owned(d->process, KIND_MACHINE, d->pool.meta.name.owner);
        int32_t left = store_set_index(cache, d->old[i].meta.name)->counts.total;
        error = resize_set(d, &d->old[i], LESSER(left, d->old[i].spec.replicas), NULL);
    }
    return error;
}
