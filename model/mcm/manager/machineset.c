#include "model/mcm/manager/machineset.h"

#include <string.h>

// client-go's DefaultBackoff
enum { CONFLICT_TRIES = 4, CONFLICT_BACKOFF_FACTOR = 5, FINALIZER_TRIES = 2 };
#define CONFLICT_BACKOFF (10 * MILLISECOND)

ApiError update_machine_with_retries(Process *process, Name name, MachineEdit edit,
                                     Machine *updated) {
    MODELS("UpdateMachineWithRetries");
    Duration backoff = CONFLICT_BACKOFF;
    for (int tries = 1;; tries++, backoff *= CONFLICT_BACKOFF_FACTOR) {
        ApiError error = lister_get(process, name, updated);
        if (error != API_OK)
            return error;
        if (edit != NULL)
            edit(updated);
        error = client_update(process, updated);
        if (error != API_CONFLICT || tries == CONFLICT_TRIES)
            return error;
        PROBE(process->sim, "mcm/machine-edit-conflicts");
        task_sleep(process->sim, backoff);
    }
}

static ApiError set_finalizer(const SetPass *pass, bool present) {
    UPSTREAM(pass->process, "updateMachineSetFinalizers");
    ApiError error = API_OK;
    for (int tries = 0; pass->set.meta.finalizer != present && tries < FINALIZER_TRIES; tries++) {
        MachineSet set;
        error = client_get(pass->process, pass->set.meta.name, &set);
        if (error != API_OK)
            break;
        set.meta.finalizer = present;
        error = client_update(pass->process, &set);
        if (error == API_OK)
            break;
    }
    return error;
}

// What the set would have to give up if every machine that may count does.
static int32_t surplus_at_most(const SetPass *pass, bool terminating_count) {
    return pass->counts.total - pass->set.spec.replicas -
           (terminating_count ? 0 : pass->counts.in_phase[PHASE_TERMINATING]);
}

static bool touches_all(const SetPass *pass, const SetIndex *index) {
    return index->counts.total > 0 &&
           (pass->set.meta.deleted != NO_STAMP || index->config == NULL ||
            !machine_config_equal(index->config, pass->set.spec.config));
}

// Whether upstream's logic could do anything to a machine that is there.
static bool may_touch_any(const SetPass *pass, const SetIndex *index) {
    const MachineCounts *counts = &index->counts;
    return counts->in_phase[PHASE_FAILED] + counts->marked + counts->auto_preserved +
                   counts->update_successful >
               0 ||
           counts->deleting != counts->in_phase[PHASE_TERMINATING] ||
           surplus_at_most(pass, counts_terminating(pass->process)) > 0 || touches_all(pass, index);
}

// How many of the ordinary machines, oldest first, the pass could act on.
static int32_t ordinary_needed(const SetPass *pass, const SetIndex *index) {
    const Rules *rules = &pass->process->policy->rules;
    if (touches_all(pass, index) || rules_reach_ordinary_machines(rules, HOOK_COUNTS_AS_REPLICA))
        return index->counts.total;
    int32_t surplus = surplus_at_most(pass, counts_terminating(pass->process) ||
                                                is_hooked(pass->process, HOOK_COUNTS_AS_REPLICA));
    if (surplus <= 0)
        return 0;
    return rules_reach_ordinary_machines(rules, HOOK_VICTIM)
               ? index->counts.total
               : LESSER(surplus, BURST_REPLICAS) + 1; // one more, for a tie
}

// Returns whether upstream's logic could create, delete or change a machine.
static bool list_machines(SetPass *pass, const Store *view) {
    MODELS("claimMachines");
    uint32_t pool = pass->set.meta.name.owner;
    const SetIndex *index = store_set_index(view, pass->set.meta.name);
    pass->counts = index->counts;
    pass->listed = (Machines){NULL, 0};
    bool touches = may_touch_any(pass, index);
    bool may_act = touches || pass->counts.total - pass->counts.deleting < pass->set.spec.replicas;
    if (!touches && !is_hooked(pass->process, HOOK_COUNTS_AS_REPLICA))
        return may_act;
    uint32_t ordinary = (uint32_t)ordinary_needed(pass, index);
    size_t most = LESSER(index->unusual.count + ordinary, index->members.count);
    Machine *copies = SCRATCH_ARRAY(pass->process->sim, Machine, most);
    pass->listed.items = SCRATCH_ARRAY(pass->process->sim, Machine *, most);
    for (uint32_t number = 0;
         (number = series_next(ordinary > 0 ? &index->members : &index->unusual, number)) !=
         SERIES_END;
         number++) {
        ordinary -= !series_has(&index->unusual, number);
        *copies = *store_machine(view, (Name){pool, number});
        pass->listed.items[pass->listed.count++] = copies++;
    }
    return may_act;
}

static ApiError claim_machines(SetPass *pass) {
    Process *process = pass->process;
    uint32_t pool = pass->set.meta.name.owner;
    bool may_act = list_machines(pass, lister_view_owned(process, KIND_MACHINE, pool));
    if (!may_act || !is_on(process, SWITCH_CONFIRM_MACHINES))
        return API_OK;
    ApiError error = client_list(process, KIND_MACHINE, pool);
    if (error != API_OK)
        return error;
    list_machines(pass, client_answer(process));
    // The machines go with these replicas only if the set has not changed meanwhile.
    MachineSet again;
    error = client_get(process, pass->set.meta.name, &again);
    return error == API_OK && again.meta.generation != pass->set.meta.generation ? API_CONFLICT
                                                                                 : error;
}

// Upstream edits the cache's own machine and writes whatever the cache then has.
static ApiError sync_config(const SetPass *pass) {
    UPSTREAM(pass->process, "syncMachinesConfig");
    ApiError error = API_OK;
    for (size_t i = 0; error == API_OK && i < pass->listed.count; i++) {
        Machine *machine = pass->listed.items[i];
        if (!machine_is_active(machine) ||
            machine_config_equal(machine->spec.config, pass->set.spec.config))
            continue;
        machine->spec.config = pass->set.spec.config;
        lister_edit(pass->process, &machine->meta);
        error = update_machine_with_retries(pass->process, machine->meta.name, NULL, &(Machine){0});
    }
    return error;
}

// It describes the machines as they were listed, before this pass acted.
static MachineSetStatus calculate_status(const SetPass *pass, ApiError replica_error) {
    MODELS("calculateMachineSetStatus");
    const MachineCounts *counts = &pass->counts;
    return (MachineSetStatus){
        .counts = {.replicas = counts->total,
                   .ready = counts->in_phase[PHASE_RUNNING],
                   .available = counts->in_phase[PHASE_RUNNING] + counts->in_phase[PHASE_AVAILABLE],
                   .preserved_failed = is_on(pass->process, SWITCH_COUNT_PRESERVED_FAILED)
                                           ? counts->preserved_failed
                                           : 0,
                   .failed_machines = counts->failed_digest,
                   .observed_generation = pass->set.meta.generation},
        .auto_preserved = is_on(pass->process, SWITCH_PRESERVATION) ? counts->auto_preserved : 0,
        .frozen = pass->set.status.frozen,
        .replica_failure = replica_error != API_OK,
    };
}

static ApiError write_status(SetPass *pass, MachineSetStatus status) {
    UPSTREAM(pass->process, "updateMachineSetStatus");
    MachineSet *set = &pass->set;
    if (memcmp(&status, &set->status, sizeof status) == 0)
        return API_OK;
    set->status = status;
    if (client_update_status(pass->process, set) == API_OK)
        return API_OK;
    PROBE(pass->process->sim, "mcm/set-status-retried");
    ApiError error = client_get(pass->process, set->meta.name, set);
    set->status = status;
    return error != API_OK ? error : client_update_status(pass->process, set);
}

static ApiError sync_set(SetPass *pass) {
    bool deleting = pass->set.meta.deleted != NO_STAMP;
    ApiError error = deleting ? API_OK : set_finalizer(pass, true);
    if (error == API_OK)
        error = claim_machines(pass);
    if (error == API_OK)
        error = sync_config(pass);
    if (error == API_OK)
        error = HOOKED(pass->process, HOOK_AUTO_PRESERVATION, manage_auto_preservation(pass),
                       &pass->set.meta);
    if (error != API_OK)
        return error;

    ApiError replica_error = API_OK;
    if (!deleting)
        replica_error = manage_replicas(pass);
    else if (pass->counts.total > 0)
        terminate_machines(pass, pass->listed);
    else
        error = set_finalizer(pass, false);
    if (error == API_OK)
        error = write_status(pass, calculate_status(pass, replica_error));
    if (error != API_OK)
        return error;
    queue_add_after(&manager_of(pass->process)->sets, pass->set.meta.name, RESYNC_PERIOD);
    return replica_error;
}

ApiError reconcile_machine_set(Process *process, Name name) {
    UPSTREAM(process, "reconcileClusterMachineSet");
    SetPass pass;
    pass.process = process;
    ApiError error = client_get(process, name, &pass.set);
    if (error != API_OK)
        return ignore_not_found(error);
    return HOOKED(process, HOOK_SET, sync_set(&pass), &pass.set.meta);
}
