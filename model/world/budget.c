// Disruption budgets, and the Eviction API that spends them.
#include <string.h>

#include "model/world/parts.h"

#define STATUS_LAG (30 * MILLISECOND) // the disruption controller's, as measured

// DisruptionController.trySync
static BudgetStatus true_status(const World *world, uint32_t workload) {
    const WorkloadSpec *spec = &world->spec->workloads[workload];
    const WorkloadState *state = &world->workloads[workload];
    int32_t amount = scaled_value(spec->budget, state->replicas, ROUND_UP);
    int32_t wanted =
        spec->budget_type == BUDGET_MIN_AVAILABLE ? amount : GREATER(state->replicas - amount, 0);
    bool counts_pods =
        world->production && spec->budget_type == BUDGET_MIN_AVAILABLE && !spec->budget.percent;
    int32_t pods = (int32_t)store_owned(world->truth, KIND_POD, workload)->count;
    int32_t expected = counts_pods ? pods : state->replicas;
    return (BudgetStatus){.expected = expected,
                          .healthy = state->ready,
                          .wanted_healthy = wanted,
                          .allowed = GREATER(state->ready - wanted, 0)};
}

static void catch_up(World *world, Name name) {
    Workload workload = *store_workload(world->truth, name);
    workload.status.budget = true_status(world, name.owner);
    api_put(world->api, ACTOR_WORLD, &workload.meta);
}

BudgetStatus budget_to_publish(World *world, uint32_t workload) {
    if (world->spec->workloads[workload].budget_type == BUDGET_NONE)
        return (BudgetStatus){0};
    BudgetStatus status = true_status(world, workload);
    if (world->populating ||
        !(world->spec->world.lagging_budget_status || world->controller_manager_down))
        return status;
    Name name = {workload, 0};
    BudgetStatus shown = store_workload(world->truth, name)->status.budget;
    if (memcmp(&shown, &status, sizeof status) != 0)
        alarm_ensure(world, ALARM_BUDGET, name, STATUS_LAG, catch_up);
    return shown;
}

// EvictionREST.Create and checkAndDecrement. Returns false for a refusal.
static bool spend(World *world, const Pod *pod) {
    Workload workload = *store_workload(world->truth, name_of_owner(pod->meta.name));
    BudgetStatus *budget = &workload.status.budget;
    bool is_met = budget->healthy >= budget->wanted_healthy;
    if (!pod->status.ready) {
        if (world->spec->workloads[workload.meta.name.owner].always_allow)
            return true;
        if (!world->production || (is_met && budget->wanted_healthy > 0))
            return is_met;
    }
    if (budget->allowed == 0)
        return false;
    if (world->spec->world.lagging_budget_status) {
        budget->allowed--;
        budget->disrupted++;
        api_put(world->api, ACTOR_WORLD, &workload.meta);
    }
    return true;
}

ApiError budget_evict(World *world, Actor actor, const Pod *pod) {
    Name name = pod->meta.name;
    bool guarded = world->spec->workloads[name.owner].budget_type != BUDGET_NONE &&
                   pod_is_bound(pod) && pod->meta.deleted == NO_STAMP &&
                   (pod->status.running || !world->production); // canIgnorePDB
    Duration grace_period = world->api->serving->grace_period;
    if (guarded && !spend(world, pod))
        return API_TOO_MANY_REQUESTS;
    pod_terminate_within(world, actor, name,
                         grace_period != 0 ? grace_period : pod->spec.shape->grace_period);
    return API_OK;
}
