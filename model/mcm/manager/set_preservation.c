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
    MODELS("addAutoPreserveAnnotationOnMachine");
    machine->annotations.preserve = PRESERVE_AUTO;
}

static void remove_annotation(Machine *machine) {
    MODELS("removeAutoPreserveAnnotationFromMachine");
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

// Only the Machine's annotation can opt out here, not the Node's.
static void preserve_failed(SetPass *pass, size_t room) {
    Machines failed = no_machines(pass);
    for (size_t i = 0; i < pass->listed.count; i++) {
        Machine *machine = pass->listed.items[i];
        if (machine->status.phase == PHASE_FAILED &&
            HOOKED(pass->process, HOOK_AUTO_PRESERVE,
                   !preserve_is_valid(machine->annotations.preserve), &machine->meta))
            failed.items[failed.count++] = machine;
    }
    sort_machines(pass, failed, room, newest_first);
    for (size_t i = 0; i < failed.count && room > 0; i++) {
        Machine updated;
        if (update_machine_with_retries(pass->process, failed.items[i]->meta.name, add_annotation,
                                        &updated) != API_OK)
            continue;
        machine_counts_add(&pass->counts, failed.items[i], -1);
        machine_counts_add(&pass->counts, &updated, 1);
        *failed.items[i] = updated;
        room--;
    }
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
    else if (room > 0)
        preserve_failed(pass, (size_t)room);
    return API_OK;
}

static bool terminates_on_node_error(const SetPass *pass, const Machine *machine) {
    Process *process = pass->process;
    PROBE(process->sim, "mcm/node-lister-fails");
    OnNodeError design = (OnNodeError)process->policy->switches[SWITCH_ON_NODE_ERROR];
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
    bool expired = machine_preservation_expired(machine, process_now(process));
    if (!is_on(process, SWITCH_PRESERVATION))
        return true;
    if (machine_is_preserved(machine) && !by_annotation_only)
        return expired;

    Node node = {0};
    ApiError error =
        machine->labels.has_node ? lister_get(process, machine->meta.name, &node) : API_OK;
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
