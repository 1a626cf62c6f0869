// A machine's phase follows its node's conditions, and times out into Failed.
#include "model/mcm/provider/provider.h"

#define PERMIT_TIMEOUT SECOND
#define CACHE_POLL (100 * MILLISECOND)
#define CACHE_TIMEOUT SECOND
#define CACHE_GRACE (10 * SECOND)

static bool is_healthy(const Process *process, const Conditions *conditions) {
    MODELS("isHealthy");
    ConditionTypes fatal = (ConditionTypes)flag_of(process, FLAG_NODE_CONDITIONS);
    ConditionStatus ready = condition_status(conditions, CONDITION_READY);
    return conditions->present != 0 && (ready == STATUS_TRUE || ready == STATUS_ABSENT) &&
           (conditions->present & fatal & ~conditions->false_types) == 0;
}

static bool is_updating_in_place(Phase phase) {
    return phase == PHASE_IN_PLACE_UPDATING || phase == PHASE_IN_PLACE_FAILED;
}

bool awaits_timeout(Phase phase) {
    return phase == PHASE_PENDING || phase == PHASE_UNKNOWN || is_updating_in_place(phase);
}

static void become_running(Process *process, Machine *clone) {
    const Operation *last = &clone->status.operation;
    bool joining = last->type == OPERATION_CREATE && last->state != STATE_SUCCESSFUL;
    if (joining)
        client_delete(process, KIND_TOKEN, clone->meta.name);
    set_phase(process, clone, PHASE_RUNNING, joining ? OPERATION_CREATE : OPERATION_HEALTH_CHECK,
              STATE_SUCCESSFUL);
}

// In-place phases carry no preservation's expiry over.
static bool end_update(Process *process, Machine *clone, Phase phase) {
    if (clone->status.phase == phase)
        return false;
    set_phase(process, clone, phase, OPERATION_IN_PLACE_UPDATE,
              phase == PHASE_IN_PLACE_FAILED ? STATE_FAILED : STATE_SUCCESSFUL);
    clone->status.preserved_until = NO_STAMP;
    return true;
}

// Returns whether it changed `clone`. Even a Failed machine recovers, if it is still there.
static bool follow_node(Process *process, Machine *clone, const Node *node) {
    Phase phase = clone->status.phase;
    bool changed = conditions_differ(&clone->status.conditions, &node->status.conditions);
    if (changed)
        clone->status.conditions = node->status.conditions;
    if (is_updating_in_place(phase)) {
        UpdateResult result = node->labels.update_result;
        return changed || (result != UPDATE_RESULT_NONE &&
                           end_update(process, clone,
                                      result == UPDATE_RESULT_FAILED ? PHASE_IN_PLACE_FAILED
                                                                     : PHASE_IN_PLACE_SUCCESSFUL));
    }
    bool healthy =
        HOOKED(process, HOOK_HEALTHY, is_healthy(process, &clone->status.conditions), &clone->meta);
    if (healthy && phase != PHASE_RUNNING &&
        !(phase == PHASE_PENDING && node_has_taint(node, TAINT_CRITICAL_COMPONENTS)))
        become_running(process, clone);
    else if (!healthy && phase == PHASE_RUNNING)
        set_phase(process, clone, PHASE_UNKNOWN, OPERATION_HEALTH_CHECK, STATE_PROCESSING);
    return changed || clone->status.phase != phase;
}

static ApiError write_failed(Process *process, const Machine *machine) {
    MODELS("updateMachineToFailedState");
    Machine clone = *machine;
    set_phase(process, &clone, PHASE_FAILED, machine->status.operation.type, STATE_FAILED);
    return client_update_status(process, &clone);
}

// After about 11 s it gives up, and the permit goes all the same.
static void await_cache(Process *process, Name name) {
    MODELS("waitForFailedMachineCacheUpdate");
    for (Duration waited = CACHE_POLL; waited < CACHE_TIMEOUT; waited += CACHE_POLL) {
        task_sleep(process->sim, CACHE_POLL);
        Machine cached;
        ApiError error = lister_get(process, name, &cached);
        if (error == API_NOT_FOUND || (error == API_OK && !machine_is_active(&cached)))
            return;
        if (error != API_OK) {
            task_sleep(process->sim, CACHE_GRACE);
            return;
        }
    }
    task_sleep(process->sim, CACHE_POLL + CACHE_GRACE);
}

static bool may_replace(Process *process, const Machine *machine) {
    MODELS("canMarkMachineFailed");
    uint32_t pool = machine->meta.name.owner;
    const Store *cache = lister_view_owned(process, KIND_MACHINE, pool);
    return !is_on(process, SWITCH_ONE_REPLACEMENT) || store_pool_counts(cache, pool).unsettled == 0;
}

// Success lets the pass go on, with a copy that still says Unknown.
static Retry try_marking_failed(Process *process, const Machine *machine) {
    UPSTREAM(process, "tryMarkingMachineFailed");
    Mutex *permit = &provider_of(process)->permits[machine->meta.name.owner];
    if (!mutex_lock(process->sim, permit, PERMIT_TIMEOUT))
        return SHORT_RETRY;
    bool marked =
        HOOKED(process, HOOK_MARK_FAILED, may_replace(process, machine), &machine->meta) &&
        write_failed(process, machine) == API_OK;
    if (!marked)
        PROBE(process->sim, "mcm/failure-waits-its-turn");
    if (marked)
        await_cache(process, machine->meta.name);
    mutex_unlock(process->sim, permit);
    return marked ? CARRY_ON : SHORT_RETRY;
}

static Duration health_timeout(Process *process, const Machine *machine) {
    MODELS("getEffectiveHealthTimeout");
    Duration timeout = policy_effective(process->policy, machine->spec.config->health_timeout,
                                        FLAG_HEALTH_TIMEOUT);
    return HOOKED(process, HOOK_HEALTH_TIMEOUT, timeout, &machine->meta);
}

static bool has_timed_out(Process *process, const Machine *machine) {
    const MachineConfig *config = machine->spec.config;
    if (machine->status.phase == PHASE_PENDING)
        return is_past_creation_timeout(process, machine);
    Duration timeout = machine->status.phase == PHASE_IN_PLACE_UPDATING
                           ? policy_effective(process->policy, config->in_place_update_timeout,
                                              FLAG_IN_PLACE_UPDATE_TIMEOUT)
                           : health_timeout(process, machine);
    return process_since(process, machine->status.updated_at) > timeout;
}

// No timer marks a timeout: it is noticed by a pass, and passes come each minute.
static Retry check_timeout(Process *process, const Machine *machine) {
    Phase phase = machine->status.phase;
    if (!awaits_timeout(phase))
        return CARRY_ON;
    if (!has_timed_out(process, machine)) {
        queue_add_after(&provider_of(process)->machines, machine->meta.name, TIMEOUT_POLL);
        return CARRY_ON;
    }
    if (phase == PHASE_PENDING) {
        PROBE(process->sim, "mcm/node-never-joins");
        return retry_after(write_failed(process, machine));
    }
    if (phase != PHASE_IN_PLACE_UPDATING)
        return machine->spec.config->disable_health_timeout == 1
                   ? CARRY_ON
                   : try_marking_failed(process, machine);
    Machine clone = *machine;
    PROBE(process->sim, "mcm/in-place-update-times-out");
    end_update(process, &clone, PHASE_IN_PLACE_FAILED);
    return retry_after(client_update_status(process, &clone));
}

Retry check_health(Process *process, const Machine *machine) {
    UPSTREAM(process, "reconcileMachineHealth");
    Machine clone = *machine;
    Node node;
    ApiError error = lister_get(process, machine->meta.name, &node);
    if (error != API_OK && error != API_NOT_FOUND)
        return SHORT_RETRY;
    bool node_went_missing = error == API_NOT_FOUND && clone.status.phase == PHASE_RUNNING &&
                             clone.status.conditions.present != 0;
    if (node_went_missing)
        set_phase(process, &clone, PHASE_UNKNOWN, OPERATION_HEALTH_CHECK, STATE_PROCESSING);
    if (node_went_missing || (error == API_OK && follow_node(process, &clone, &node)))
        return retry_after(client_update_status(process, &clone));
    return check_timeout(process, machine);
}
