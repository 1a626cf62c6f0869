// One pass over a machine: which flow it needs, and when to look again.
#include "model/mcm/provider/provider.h"

WorkQueue *termination_queue(Process *process) {
    MODELS("enqueueMachineTermination");
    Provider *provider = provider_of(process);
    return is_on(process, SWITCH_TERMINATION_QUEUE) ? &provider->terminations : &provider->machines;
}

bool is_ready_to_terminate(Process *process, const Machine *machine) {
    MODELS("shouldMachineBeMovedToTerminatingQueue");
    return machine->meta.deleted != NO_STAMP &&
           !table_has(&provider_of(process)->creating, machine->meta.name);
}

static Retry check_class(Process *process, const Machine *machine) {
    MODELS("ValidateMachineClass");
    MachineClass machine_class;
    if (lister_get(process, machine_class_name(machine), &machine_class) != API_OK)
        return LONG_RETRY;
    if (machine_class.meta.finalizer)
        return CARRY_ON;
    queue_add(&provider_of(process)->classes, machine_class.meta.name);
    return SHORT_RETRY;
}

static Retry validate_class(Process *process, const Machine *machine) {
    return HOOKED(process, HOOK_VALIDATE_CLASS, check_class(process, machine), &machine->meta);
}

static Retry label_node(Process *process, const Machine *machine) {
    UPSTREAM(process, "syncMachineNameToNode");
    Node node;
    ApiError error = lister_get(process, machine->meta.name, &node);
    if (error == API_NOT_FOUND || (error == API_OK && node.labels.has_machine_name))
        return CARRY_ON;
    node.labels.has_machine_name = true;
    return carry_on_unless(error != API_OK ? error : client_update(process, &node));
}

static Retry tend_node(Process *process, const Machine *machine) {
    Retry retry = HOOKED(process, HOOK_HEALTH, check_health(process, machine), &machine->meta);
    if (retry == CARRY_ON)
        retry = label_node(process, machine);
    if (retry == CARRY_ON)
        retry = track_update_labels(process, machine);
    return retry == CARRY_ON
               ? HOOKED(process, HOOK_IN_PLACE, update_in_place(process, machine), &machine->meta)
               : retry;
}

static Retry tend_machine(Process *process, const Machine *machine) {
    UPSTREAM(process, "reconcileClusterMachine");
    Phase phase = machine->status.phase;
    Retry retry = provider_of(process)->frozen ? LONG_RETRY : validate_class(process, machine);
    if (retry == CARRY_ON && machine->labels.has_node && phase != PHASE_NONE)
        retry = tend_node(process, machine);
    if (retry == CARRY_ON && is_on(process, SWITCH_PRESERVATION))
        retry = HOOKED(process, HOOK_PRESERVATION, manage_preservation(process, machine),
                       &machine->meta);
    if (retry != CARRY_ON)
        return retry;
    bool needs_vm =
        !machine->spec.has_provider_id || phase == PHASE_NONE || phase == PHASE_CRASH_LOOP;
    return needs_vm
               ? HOOKED(process, HOOK_CREATION, create_machine(process, machine), &machine->meta)
               : LONG_RETRY;
}

// In a cluster that is taken over as it runs, a machine's pass is not due just because time begins.
static Retry resume_or_tend(Process *process, const Machine *machine) {
    const Time *last = process_last_pass(process, machine->meta.name);
    if (last == NULL)
        return HOOKED(process, HOOK_MACHINE, tend_machine(process, machine), &machine->meta);
    Duration period = awaits_timeout(machine->status.phase) ? TIMEOUT_POLL : LONG_RETRY;
    return period - -*last % period;
}

// A script may let a whole pass carry on, which leaves nothing to go on to.
static void look_again(WorkQueue *queue, Name name, Retry retry) {
    queue_add_after(queue, name, retry != CARRY_ON ? retry : LONG_RETRY);
}

ApiError reconcile_machine(Process *process, Name name) {
    UPSTREAM(process, "reconcileClusterMachineKey");
    Machine machine;
    ApiError error = lister_get(process, name, &machine);
    if (error != API_OK)
        return ignore_not_found(error);
    if (!machine.meta.finalizer) { // addMachineFinalizers, which reports even success as an error
        machine.meta.finalizer = true;
        client_update(process, &machine);
        return API_OTHER;
    }
    if (!is_ready_to_terminate(process, &machine))
        look_again(&provider_of(process)->machines, name, resume_or_tend(process, &machine));
    else if (is_on(process, SWITCH_TERMINATION_QUEUE))
        queue_add(termination_queue(process), name);
    else
        return reconcile_termination(process, name);
    return API_OK;
}

ApiError reconcile_termination(Process *process, Name name) {
    UPSTREAM(process, "reconcileClusterMachineTermination");
    Machine machine;
    ApiError error = lister_get(process, name, &machine);
    if (error != API_OK)
        return ignore_not_found(error);
    Retry retry = validate_class(process, &machine);
    if (retry == CARRY_ON)
        retry =
            HOOKED(process, HOOK_DELETION, delete_machine_step(process, &machine), &machine.meta);
    look_again(termination_queue(process), name, retry);
    return API_OK;
}
