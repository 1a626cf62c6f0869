// The set's part in preservation: choosing Failed machines to preserve, and sparing them.
#include "model/mcm/manager/machineset.h"

#define NODE_ERROR_RETRY_PERIOD (5 * SECOND)

static int oldest_first(Process *process, const Machine *a, const Machine *b) {
    return (a->meta.created > b->meta.created) - (a->meta.created < b->meta.created);
}

static int newest_first(Process *process, const Machine *a, const Machine *b) {
    return oldest_first(process, b, a);
}

static void add_annotation(Machine *machine) {
    machine->annotations.preserve = PRESERVE_AUTO;
}

static void remove_annotation(Machine *machine) {
    machine->annotations.preserve = PRESERVE_ABSENT;
}

static void release(const SetPass *pass, size_t excess) {
    UPSTREAM(pass->process, "stopAutoPreservationForMachines");
    PROBE(pass->process->sim, "mcm/auto-preserved-over-limit");
    Machines preserved = no_machines(pass);
    for (size_t i = 0; i < pass->listed.count; i++)
        if (pass->listed.items[i]->annotations.preserve == PRESERVE_AUTO)
            preserved.items[preserved.count++] = pass->listed.items[i];
    sort_machines(pass, preserved, excess, oldest_first);
    for (size_t i = 0; i < preserved.count && excess > 0; i++)
        excess -= update_machine_with_retries(pass->process, preserved.items[i]->meta.name,
                                              remove_annotation, &(Machine){0}) == API_OK;
}

static bool node_has_a_say(Process *process, const Machine *machine) {
    Node node = {0};
    lister_get(process, machine->meta.name, &node);
    return machine_node_overrides(machine, node.annotations.preserve);
}

// Only the Machine's annotation can opt out here, not the Node's.
static ApiError preserve_failed(SetPass *pass, size_t room) {
    Machines failed = no_machines(pass);
    for (size_t i = 0; i < pass->listed.count; i++) {
        Machine *machine = pass->listed.items[i];
        if (machine->status.phase == PHASE_FAILED &&
            !preserve_is_valid(machine->annotations.preserve) &&
            !(is_on(pass->process, SWITCH_AUTO_PRESERVE_HEEDS_NODE) &&
              node_has_a_say(pass->process, machine)))
            failed.items[failed.count++] = machine;
    }
    sort_machines(pass, failed, room, newest_first);
    for (size_t i = 0; i < failed.count && room > 0; i++) {
        Machine updated;
        ApiError error = update_machine_with_retries(pass->process, failed.items[i]->meta.name,
                                                     add_annotation, &updated);
        if (error != API_OK && is_on(pass->process, SWITCH_RETRY_AUTO_PRESERVATION))
            return error;
        if (error != API_OK)
            continue;
        machine_counts_add(&pass->counts, failed.items[i], -1);
        machine_counts_add(&pass->counts, &updated, 1);
        *failed.items[i] = updated;
        room--;
    }
    return API_OK;
}

// The count comes from the set's status, read live, while the machines come from the cache.
ApiError manage_auto_preservation(SetPass *pass) {
    UPSTREAM(pass->process, "manageAutoPreservationOfFailedMachines");
    int32_t taken = is_on(pass->process, SWITCH_CONFIRM_MACHINES) ? pass->counts.auto_preserved
                                                                  : pass->set.status.auto_preserved;
    int32_t room = pass->set.spec.auto_preserve_max - taken;
    if (!is_on(pass->process, SWITCH_PRESERVATION) || pass->listed.count == 0)
        return API_OK;
    if (room < 0)
        release(pass, (size_t)-room);
    return room > 0 ? preserve_failed(pass, (size_t)room) : API_OK;
}

static bool terminates_on_node_error(const SetPass *pass, const Machine *machine) {
    Process *process = pass->process;
    PROBE(process->sim, "mcm/node-lister-fails");
    OnNodeError design = is_on(process, SWITCH_CONFIRM_PRESERVE_LIVE)
                             ? NODE_ERROR_RETRY
                             : (OnNodeError)process->policy->switches[SWITCH_ON_NODE_ERROR];
    if (design == NODE_ERROR_RETRY)
        queue_add_after(&manager_of(process)->sets, pass->set.meta.name, NODE_ERROR_RETRY_PERIOD);
    if (design != NODE_ERROR_USE_MACHINE)
        return design == NODE_ERROR_TERMINATE;
    return machine_preservation_expired(machine, process_now(process)) ||
           !preserve_is_positive(machine->annotations.preserve);
}

bool should_terminate_failed(const SetPass *pass, const Machine *machine) {
    Process *process = pass->process;
    UPSTREAM(process, "shouldFailedMachineBeTerminated");
    MODELS("findEffectivePreserveValue");
    bool by_annotation_only = is_on(process, SWITCH_PRESERVE_WITHOUT_NODE);
    bool live = is_on(process, SWITCH_CONFIRM_PRESERVE_LIVE);
    bool expired = machine_preservation_expired(machine, process_now(process));
    if (!is_on(process, SWITCH_PRESERVATION))
        return true;
    if (machine_is_preserved(machine) && (live || !by_annotation_only))
        return expired;

    Node node = {0};
    ApiError error = API_OK;
    if (machine->labels.has_node)
        error = live ? client_get(process, machine->meta.name, &node)
                     : lister_get(process, machine->meta.name, &node);
    if (error != API_OK && error != API_NOT_FOUND)
        return terminates_on_node_error(pass, machine);
    if (expired || (error == API_NOT_FOUND && !by_annotation_only))
        return true;
    if (by_annotation_only && (error == API_NOT_FOUND || !machine->labels.has_node))
        return !preserve_is_positive(machine->annotations.preserve);
    return !preserve_is_positive(machine_node_overrides(machine, node.annotations.preserve)
                                     ? node.annotations.preserve
                                     : machine->annotations.preserve);
}
