// Creating and deleting a set's machines. Upstream records expectations but never consults them, so
// a pass that works from a stale cache does again what the last one did.
#include "model/mcm/manager/machineset.h"

typedef struct {
    const SetPass *pass;
    Machines victims;
    ApiError error;
} Batch;

static void create_machine(void *context, size_t index) {
    MODELS("getMachinesAnnotationSet");
    MODELS("GetMachineFromTemplate");
    Batch *batch = context;
    Process *process = batch->pass->process;
    const MachineSet *set = &batch->pass->set;
    Machine machine = {
        .meta = {.name = name_of_owner(set->meta.name), .kind = KIND_MACHINE},
        .labels = {.set = set->meta.name.number},
        .annotations = {.priority = PRIORITY_DEFAULT},
        .spec = {.config = set->spec.config, .class_number = set->spec.template_number},
    };
    if (is_on(process, SWITCH_EFFECTIVE_CREATION_TIMEOUT))
        machine.annotations.effective_creation_seconds =
            set->annotations.shared.effective_creation_seconds;
    ApiError error = client_create(process, &machine);
    if (error != API_OK && error != API_TIMEOUT)
        batch->error = error;
}

static ApiError create_machines(const SetPass *pass, int32_t missing) {
    MODELS("slowStartBatch");
    Batch batch = {.pass = pass};
    size_t count = (size_t)HOOKED(pass->process, HOOK_CREATIONS, missing, &pass->set.meta);
    for (size_t size = 1; count > 0 && batch.error == API_OK; size *= 2) {
        size = LESSER(size, count);
        task_each(pass->process->sim, size, create_machine, &batch);
        count -= size;
    }
    return batch.error;
}

// The status write can land after the provider's first, and so sets its deletion flow back a step.
static void delete_machine(void *context, size_t index) {
    const Batch *batch = context;
    Process *process = batch->pass->process;
    UPSTREAM(process, "prepareMachineForDeletion");
    Machine machine = *batch->victims.items[index];
    if (client_delete(process, KIND_MACHINE, machine.meta.name) != API_OK)
        return;
    Stamp now = process_stamp(process);
    do {
        if (client_get(process, machine.meta.name, &machine) != API_OK)
            return;
        machine.status = (MachineStatus){
            .conditions = machine.status.conditions,
            .operation = {OPERATION_DELETE, STATE_PROCESSING, NEXT_NOTHING, CLOUD_OK},
            .operation_at = now,
            .updated_at = now,
            .phase = PHASE_TERMINATING};
    } while (client_update_status(process, &machine) != API_OK);
}

// Failures wait for the set's next pass.
void terminate_machines(const SetPass *pass, Machines victims) {
    MODELS("terminateMachines");
    if (victims.count == 0)
        return;
    Batch batch = {.pass = pass, .victims = no_machines(pass)};
    for (size_t i = 0; i < victims.count; i++)
        if (victims.items[i]->meta.deleted == NO_STAMP)
            batch.victims.items[batch.victims.count++] = victims.items[i];
    task_each(pass->process->sim, batch.victims.count, delete_machine, &batch);
}

static bool is_marked(const SetPass *pass, const Machine *machine) {
    MODELS("IsMachineTriggeredForDeletion");
    return machine->annotations.priority == PRIORITY_DELETE_FIRST ||
           (machine->annotations.trigger_deletion &&
            !is_on(pass->process, SWITCH_COUNT_ALL_MACHINES));
}

static bool counts_as_replica(const SetPass *pass, const Machine *machine) {
    MODELS("IsMachineActive");
    MODELS("IsMachineFailedOrTerminating");
    MODELS("isMachinePreservedAndFailed");
    bool counts = machine->status.phase == PHASE_TERMINATING
                      ? counts_terminating(pass->process)
                      : is_on(pass->process, SWITCH_COUNT_ALL_MACHINES) ||
                            (machine->status.phase != PHASE_FAILED && !is_marked(pass, machine));
    return HOOKED(pass->process, HOOK_COUNTS_AS_REPLICA, counts, &machine->meta, &pass->set.meta);
}

// The scale-down that marked it has reached the set.
static bool is_due_for_deletion(const SetPass *pass, const Machine *machine) {
    MODELS("getMachinesMarkedForDeletion");
    Stamp scaler_time = pass->set.annotations.shared.scaler_time;
    bool due = !is_on(pass->process, SWITCH_COUNT_ALL_MACHINES) ||
               (is_on(pass->process, SWITCH_DELETE_MARKED) &&
                stamp_is_time(machine->annotations.marked_at) && stamp_is_time(scaler_time) &&
                machine->annotations.marked_at <= scaler_time);
    return is_marked(pass, machine) &&
           HOOKED(pass->process, HOOK_DELETE_MARKED, due, &machine->meta, &pass->set.meta);
}

static bool is_failed_for_good(const SetPass *pass, const Machine *machine) {
    return machine->status.phase == PHASE_FAILED &&
           HOOKED(pass->process, HOOK_TERMINATE_FAILED, should_terminate_failed(pass, machine),
                  &machine->meta, &pass->set.meta);
}

typedef bool (*MachineTest)(const SetPass *pass, const Machine *machine);

static void add_matching(const SetPass *pass, Machines *to, Machines from, MachineTest matches) {
    MODELS("uniqueMachines");
    size_t known = to->count;
    for (size_t i = 0; i < from.count; i++) {
        bool wanted = matches(pass, from.items[i]);
        for (size_t j = 0; wanted && j < known; j++)
            wanted = to->items[j] != from.items[i];
        if (wanted)
            to->items[to->count++] = from.items[i];
    }
}

static void delete_machines(const SetPass *pass, Machines candidates, int32_t surplus) {
    Machines victims = no_machines(pass);
    if (surplus > 0)
        choose_victims(pass, candidates, (size_t)LESSER(surplus, BURST_REPLICAS), &victims);
    add_matching(pass, &victims, candidates, is_due_for_deletion);
    bool one_batch = is_on(pass->process, SWITCH_DELETE_IN_ONE_BATCH);
    if (!one_batch) {
        terminate_machines(pass, victims);
        victims.count = 0;
    }
    add_matching(pass, &victims, candidates, is_failed_for_good);
    if (one_batch)
        victims.count = LESSER(victims.count, BURST_REPLICAS);
    terminate_machines(pass, victims);
}

// Of the machines that the pass did not copy, only the Terminating may not count.
static int32_t unlisted_replicas(const SetPass *pass) {
    int32_t terminating = pass->counts.in_phase[PHASE_TERMINATING];
    for (size_t i = 0; i < pass->listed.count; i++)
        terminating -= pass->listed.items[i]->status.phase == PHASE_TERMINATING;
    return pass->counts.total - (int32_t)pass->listed.count -
           (counts_terminating(pass->process) ? 0 : terminating);
}

static bool is_deleted_before_counting(const SetPass *pass, const Machine *machine) {
    return !machine->labels.update_successful &&
           (is_failed_for_good(pass, machine) || is_due_for_deletion(pass, machine));
}

ApiError manage_replicas(SetPass *pass) {
    UPSTREAM(pass->process, "manageReplicas");
    if (!is_on(pass->process, SWITCH_COUNT_ALL_MACHINES)) {
        Machines stale = no_machines(pass);
        add_matching(pass, &stale, pass->listed, is_deleted_before_counting);
        terminate_machines(pass, stale);
    }
    int32_t excess = unlisted_replicas(pass) - pass->set.spec.replicas;
    int32_t arrivals = 0; // updated in place: they fill a gap, but never make a surplus
    Machines candidates = pass->listed.count > 0 ? no_machines(pass) : pass->listed;
    for (size_t i = 0; i < pass->listed.count; i++) {
        Machine *machine = pass->listed.items[i];
        if (!counts_as_replica(pass, machine))
            continue;
        excess++;
        if (machine->labels.update_successful)
            arrivals++;
        else
            candidates.items[candidates.count++] = machine;
    }
    if (excess < 0) { // a shortage ends the pass, so nothing is deleted
        bool may_grow = !pass->set.labels.frozen && !pass->set.annotations.scale_up_disabled;
        if (pass->set.labels.frozen)
            PROBE(pass->process->sim, "mcm/frozen-set-is-short");
        return may_grow ? create_machines(pass, LESSER(-excess, BURST_REPLICAS)) : API_OK;
    }
    if (candidates.count > 0)
        delete_machines(pass, candidates, excess - arrivals);
    return API_OK;
}
