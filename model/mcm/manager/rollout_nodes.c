// A rollout steers pods away from old nodes with a soft taint, and keeps the autoscaler off all of
// the pool's nodes until it is complete. Each node costs at least one live read, on every pass.
#include "model/mcm/manager/deployment.h"
#include "model/mcm/nodeops.h"

#define NOTE_DEADLINE MINUTE
#define NOTE_RETRY (5 * SECOND)

Members list_members(Process *process, const MachineSet *set) {
    uint32_t pool = set->meta.name.owner;
    const Store *cache = lister_view_owned(process, KIND_MACHINE, pool);
    const Series *numbers = &store_set_index(cache, set->meta.name)->members;
    Members members = {SCRATCH_ARRAY(process->sim, Member, numbers->count), 0};
    FOR_EACH_NUMBER (number, numbers) {
        const Machine *machine = store_machine(cache, (Name){pool, number});
        members.items[members.count++] =
            (Member){machine->meta.name, machine->labels.has_node, machine_is_preserved(machine)};
    }
    return members;
}

// The opposite of machineSetsScaledToZero.
bool old_sets_are_serving(const Deployment *d) {
    for (size_t i = 0; i < d->old_count; i++)
        if (d->old[i].spec.replicas != 0 && d->old[i].status.counts.ready != 0)
            return true;
    return false;
}

// Notes on the set whether its nodes are tainted, so that they are visited only once.
// Upstream reads into the variable that names the set, and so does the write that lifts the note.
// An error empties it, after which every try fails without a request.
static ApiError note_taint(Process *process, Name name, bool tainted) {
    bool name_lost = false;
    for (Time deadline = process_now(process) + NOTE_DEADLINE;;
         task_sleep(process->sim, NOTE_RETRY)) {
        MachineSet set;
        ApiError error = name_lost ? API_OTHER : client_get(process, name, &set);
        name_lost = error != API_OK;
        if (error == API_OK) {
            set.annotations.nodes_tainted = tainted;
            error = client_update(process, &set);
            name_lost = !tainted;
        }
        if (error == API_OK || process_now(process) >= deadline)
            return error;
    }
}

void taint_old_nodes(const Deployment *d) {
    UPSTREAM(d->process, "taintNodesBackingMachineSets");
    for (size_t i = 0; i < d->old_count; i++) {
        if (d->old[i].annotations.nodes_tainted)
            continue;
        Members members = list_members(d->process, &d->old[i]);
        for (size_t j = 0; j < members.count; j++)
            if (members.items[j].has_node)
                node_add_taint(d->process, members.items[j].name, TAINT_PREFER_NO_SCHEDULE);
        if (note_taint(d->process, d->old[i].meta.name, true) != API_OK)
            return;
    }
}

// It goes by the set's note alone, and drops that even if a node keeps its taint.
ApiError untaint_newest_nodes(const Deployment *d) {
    UPSTREAM(d->process, "removeTaintNodesBackingMachineSet");
    if (!d->newest->annotations.nodes_tainted || !is_on(d->process, SWITCH_UNTAINT_AFTER_ROLLBACK))
        return API_OK;
    Members members = list_members(d->process, d->newest);
    for (size_t i = 0; i < members.count; i++) {
        Node node;
        if (members.items[i].has_node &&
            client_get(d->process, members.items[i].name, &node) == API_OK)
            node_remove_taint(d->process, &node, TAINT_PREFER_NO_SCHEDULE);
    }
    return note_taint(d->process, d->newest->meta.name, false);
}

void disable_scale_down(const Deployment *d) {
    UPSTREAM(d->process, "annotateNodesBackingMachineSets");
    if (!flag_of(d->process, FLAG_ANNOTATE_DURING_ROLLOUT) || !old_sets_are_serving(d))
        return;
    for (size_t i = 0; i < set_count(d); i++) {
        Members members = list_members(d->process, set_at(d, i));
        for (size_t j = 0; j < members.count; j++)
            if (members.items[j].has_node)
                node_set_scale_down_disabled(d->process, members.items[j].name, true);
    }
}

static ApiError enable_scale_down_of(Process *process, const Member *member) {
    Node node;
    ApiError error = member->has_node ? client_get(process, member->name, &node) : API_NOT_FOUND;
    if (error != API_OK)
        return ignore_not_found(error);
    if (!node.annotations.scale_down_disabled_by_mcm || member->preserved)
        return API_OK;
    return node_set_scale_down_disabled(process, member->name, false);
}

ApiError enable_scale_down(const Deployment *d) {
    UPSTREAM(d->process, "removeAutoscalerAnnotationsIfRequired");
    ApiError error = API_OK;
    if (!flag_of(d->process, FLAG_ANNOTATE_DURING_ROLLOUT))
        return error;
    for (size_t i = 0; error == API_OK && i < set_count(d); i++) {
        Members members = list_members(d->process, set_at(d, i));
        for (size_t j = 0; error == API_OK && j < members.count; j++)
            error = enable_scale_down_of(d->process, &members.items[j]);
    }
    return error;
}
