// From a new Machine to a Pending one: one pass makes the VM, and the next finds it.
#include "model/mcm/provider/provider.h"

static ApiError ensure_token(Process *process, Name machine) {
    UPSTREAM(process, "getBootstrapTokenOrCreateIfNotExist");
    Token token = {.meta = {.name = machine, .kind = KIND_TOKEN}};
    ApiError error = client_get(process, machine, &token);
    return error == API_NOT_FOUND ? client_create(process, &token) : error;
}

static Retry exhausted_retry(const Process *process) {
    Duration wanted = flag_of(process, FLAG_RESOURCE_EXHAUSTED_RETRY);
    return wanted != 0 && is_on(process, SWITCH_EXHAUSTED_RETRY_FLAG) ? wanted : LONG_RETRY;
}

// The new status has no room for a preservation's expiry.
static Retry handle_cloud_error(Process *process, const Machine *machine, CloudCode code) {
    UPSTREAM(process, "machineCreateErrorHandler");
    PROBE(process->sim, "mcm/creation-fails");
    bool timed_out = is_past_creation_timeout(process, machine);
    MachineStatus current = {.conditions = machine->status.conditions,
                             .updated_at = process_stamp(process),
                             .phase = timed_out ? PHASE_FAILED : PHASE_CRASH_LOOP};
    ApiError error =
        record_operation(process, machine,
                         (Operation){OPERATION_CREATE, STATE_FAILED, NEXT_NOTHING, code}, &current);
    if (error != API_OK)
        return retry_after(error);
    if (code == CLOUD_RESOURCE_EXHAUSTED)
        return exhausted_retry(process);
    return is_transient(code) ? SHORT_RETRY : MEDIUM_RETRY;
}

// Returns whether there was anything to write.
static bool update_labels(Process *process, const Machine *machine) {
    UPSTREAM(process, "updateLabels");
    bool wants_node = policy_has_target_cluster(process->policy);
    if (machine->spec.has_provider_id && machine->annotations.has_priority &&
        (machine->labels.has_node || !wants_node))
        return false;
    Machine clone = *machine;
    clone.labels.has_node = wants_node;
    clone.annotations.has_priority = true;
    clone.spec.has_provider_id = true;
    client_update(process, &clone);
    return true;
}

static Retry await_node(Process *process, const Machine *machine) {
    Machine clone = *machine;
    if (policy_has_target_cluster(process->policy))
        set_phase(process, &clone, PHASE_PENDING, OPERATION_CREATE, STATE_PROCESSING);
    else
        set_phase(process, &clone, PHASE_AVAILABLE, OPERATION_CREATE, STATE_SUCCESSFUL);
    clone.status.preserved_until = NO_STAMP;
    client_update_status(process, &clone);
    return SHORT_RETRY;
}

static Retry run_flow(Process *process, const Machine *machine) {
    Cloud *cloud = provider_of(process)->cloud;
    Name name = machine->meta.name;
    if (policy_has_target_cluster(process->policy) && ensure_token(process, name) != API_OK)
        return SHORT_RETRY;
    CloudCode code = cloud_machine_status(cloud, name);
    // A machine that has had a VM never gets another.
    if (code == CLOUD_NOT_FOUND || code == CLOUD_UNIMPLEMENTED)
        code = machine->spec.has_provider_id ? CLOUD_OK : cloud_create_machine(cloud, name);
    else if (code == CLOUD_UNINITIALIZED)
        code = CLOUD_OK;
    if (code != CLOUD_OK)
        return HOOKED(process, HOOK_CREATE_ERROR, handle_cloud_error(process, machine, code),
                      &machine->meta);
    if (update_labels(process, machine))
        return SHORT_RETRY;
    Phase phase = machine->status.phase;
    return phase == PHASE_NONE || phase == PHASE_CRASH_LOOP ? await_node(process, machine)
                                                            : LONG_RETRY;
}

Retry create_machine(Process *process, const Machine *machine) {
    UPSTREAM(process, "triggerCreationFlow");
    Table *creating = &provider_of(process)->creating;
    table_ensure(creating, &process->sim->arena, machine->meta.name);
    Retry retry = run_flow(process, machine);
    table_remove(creating, &process->sim->arena, machine->meta.name);
    return retry;
}
