#include "model/gardener/availability.h"

#define POLL (5 * SECOND)
#define PATIENCE (5 * MINUTE)
#define STUCK_AFTER (2 * MINUTE)

typedef enum { GOAL_AVAILABLE, GOAL_EMPTY, GOAL_UNWANTED_GONE } Goal;

// Over all deployments, so that one pool's surplus can hide another's lack.
typedef struct {
    int32_t machines, up_to_date, unavailable, preserved_failed;
    bool unhealthy, failed, any;
} Totals;

static bool has_newest_set(const Store *answer, const Pool *pool) {
    MODELS("GetMachineSetWithMachineClass");
    const Series *sets = store_owned(answer, KIND_MACHINESET, pool->meta.name.owner);
    FOR_EACH_NUMBER (number, sets) {
        const MachineSet *set = series_find(sets, number);
        if (set->spec.template_number == pool->spec.template_number)
            return true;
    }
    return false;
}

static bool is_healthy(const Pool *pool) {
    MODELS("CheckMachineDeployment");
    const PoolStatus *status = &pool->status;
    return status->counts.observed_generation >= pool->meta.generation &&
           status->minimum_available && status->progress != PROGRESS_SET_CREATE_FAILED &&
           status->progress != PROGRESS_PAUSED && !status->replica_failure && !status->frozen;
}

// Old machines of a manual in-place update may wait as candidates, but not be under way.
static bool has_manual_update_under_way(const Store *answer, const Pool *pool) {
    const Series *machines = store_owned(answer, KIND_MACHINE, pool->meta.name.owner);
    FOR_EACH_NUMBER (number, machines) {
        const Machine *machine = series_find(machines, number);
        const MachineSet *set = store_machineset(answer, machine_set_name(machine));
        InPlaceReason reason = machine->status.conditions.in_place;
        if (set != NULL && set->spec.template_number != pool->spec.template_number &&
            reason != IN_PLACE_NONE && reason != IN_PLACE_CANDIDATE)
            return true;
    }
    return false;
}

static Totals add_up(const Process *process, const Shoot *shoot, bool of_removed) {
    const Store *answer = client_answer(process);
    Totals totals = {0};
    FOR_EACH_OBJECT (Pool, pool, answer) {
        Name name = pool->meta.name;
        if (!is_managed_by_mcm(process->spec, name) ||
            shoot->pools[name.owner].removed != of_removed)
            continue;
        const PoolStatus *status = &pool->status;
        bool manual = process->spec->pools[name.owner].strategy == STRATEGY_IN_PLACE_MANUAL;
        totals.any = true;
        totals.machines += status->counts.replicas;
        totals.up_to_date += manual ? status->counts.replicas : status->updated;
        totals.unavailable += status->unavailable;
        totals.preserved_failed += status->counts.preserved_failed;
        totals.failed |= status->counts.failed_machines != 0;
        totals.unhealthy |= !has_newest_set(answer, pool) || !is_healthy(pool) ||
                            (manual && has_manual_update_under_way(answer, pool));
    }
    return totals;
}

static bool is_reached(Goal goal, Totals totals) {
    if (goal == GOAL_AVAILABLE)
        return !totals.unhealthy && totals.up_to_date == totals.machines &&
               totals.unavailable <= totals.preserved_failed;
    return goal == GOAL_EMPTY ? totals.machines == 0 : !totals.any;
}

static ApiError list_deployments_and_sets(Process *process) {
    ApiError error = client_list(process, KIND_POOL, NAME_ANY);
    return error != API_OK ? error : client_list(process, KIND_MACHINESET, NAME_ANY);
}

static ApiError await(Process *process, const Shoot *shoot, Goal goal) {
    for (Time deadline = process_now(process) + PATIENCE; process_now(process) < deadline;
         task_sleep(process->sim, POLL)) {
        ApiError error = list_deployments_and_sets(process);
        if (error != API_OK)
            return error;
        Totals totals = add_up(process, shoot, goal == GOAL_UNWANTED_GONE);
        if (totals.failed)
            return API_OTHER;
        if (is_reached(goal, totals))
            return API_OK;
    }
    return API_DEADLINE;
}

ApiError await_wanted_deployments(Process *process, const Shoot *shoot, bool hibernating) {
    UPSTREAM(process, "waitUntilWantedMachineDeploymentsAvailable");
    return await(process, shoot, hibernating ? GOAL_EMPTY : GOAL_AVAILABLE);
}

ApiError await_unwanted_deployments(Process *process, const Shoot *shoot) {
    UPSTREAM(process, "waitUntilUnwantedMachineDeploymentsDeleted");
    return await(process, shoot, GOAL_UNWANTED_GONE);
}

bool mcm_is_stuck(Process *process) {
    UPSTREAM(process, "IsMachineControllerStuck");
    if (list_deployments_and_sets(process) != API_OK)
        return false;
    FOR_EACH_OBJECT (Pool, pool, client_answer(process))
        if (pool->meta.finalizer && process_since(process, pool->meta.created) >= STUCK_AFTER &&
            !has_newest_set(client_answer(process), pool))
            return true;
    return false;
}
