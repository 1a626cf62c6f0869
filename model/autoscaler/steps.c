#include "model/autoscaler/steps.h"

#include "model/autoscaler/attempts.h"
#include "model/autoscaler/writes.h"

bool autoscaler_step_scale_up(Api *api, uint32_t pool, int32_t by) {
    const Pool *stored = store_pool(&api->truth, (Name){pool, 0});
    if (stored == NULL)
        return false;
    Pool next = *stored;
    next.spec.replicas += by;
    api_put(api, ACTOR_AUTOSCALER, &next.meta);
    return true;
}

static bool close_node(Api *api, Name name) {
    const Node *stored = store_node(&api->truth, name);
    if (stored == NULL)
        return false;
    Node node = *stored;
    mark_to_be_deleted(&node, stamp_at(api->sim->now));
    node.spec.unschedulable = true;
    api_put(api, ACTOR_AUTOSCALER, &node.meta);
    return true;
}

static void prioritize(Api *api, Name name) {
    Machine machine = *store_machine(&api->truth, name);
    machine_set_priority(&machine, PRIORITY_DELETE_FIRST);
    api_put(api, ACTOR_AUTOSCALER, &machine.meta);
}

static void shrink_pool(Api *api, const Policy *policy, Name *machines, size_t count) {
    Pool pool = *store_pool(&api->truth, name_of_owner(machines[0]));
    if (policy_is_on(policy, SWITCH_LIST_DELETIONS)) {
        list_for_deletion(&pool, policy, &api->sim->arena, stamp_at(api->sim->now), machines,
                          count);
    } else if ((int64_t)count <= pool.spec.replicas) {
        for (size_t i = 0; i < count; i++)
            prioritize(api, machines[i]);
        pool.spec.replicas -= (int32_t)count;
    }
    api_put(api, ACTOR_AUTOSCALER, &pool.meta);
}

static bool is_counted(const Api *api, const Policy *policy, Name name) {
    const Machine *machine = store_machine(&api->truth, name);
    return store_node(&api->truth, name) != NULL && machine != NULL &&
           !machine_is_leaving(policy, machine);
}

bool autoscaler_step_scale_down(Api *api, const Policy *policy, const Name *nodes, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= close_node(api, nodes[i]);
    if (!found)
        return false;

    Name *machines = ARENA_ARRAY(&api->sim->arena, Name, count);
    for (uint32_t pool = 0; pool < api->spec->pool_count; pool++) {
        size_t chosen = 0;
        for (size_t i = 0; i < count; i++)
            if (nodes[i].owner == pool && is_counted(api, policy, nodes[i]) &&
                !names_include((Names){machines, chosen}, nodes[i]))
                machines[chosen++] = nodes[i];
        if (chosen > 0)
            shrink_pool(api, policy, machines, chosen);
    }
    arena_free(&api->sim->arena, machines, count * sizeof *machines);
    return true;
}

static bool has_other_template(const Store *truth, const Pool *pool) {
    const Series *sets = store_owned(truth, KIND_MACHINESET, pool->meta.name.owner);
    FOR_EACH_NUMBER (number, sets) {
        const MachineSet *set = series_find(sets, number);
        if (set->spec.template_number != pool->spec.template_number)
            return true;
    }
    return false;
}

// The core chose the node a while ago, and the provider's cache may be late.
static bool is_known_to_be_kept(const Api *api, const Policy *policy, Name name) {
    const Machine *machine = store_machine(&api->truth, name);
    Duration timeout =
        policy_effective(policy, machine->spec.config->preserve_timeout, FLAG_PRESERVE_TIMEOUT);
    // Negative if the timeout has been shortened since.
    Duration preserved_for =
        api->sim->now - (stamp_time(machine->status.preserved_until) - timeout);
    if (machine_is_preserved(machine))
        return policy_is_on(policy, SWITCH_SPARE_PRESERVED) &&
               (preserved_for < 0 || preserved_for > MINUTE);
    return store_node(&api->truth, name)->annotations.scale_down_disabled;
}

bool autoscaler_would_scale_down(const Api *api, const Policy *policy, const Name *nodes,
                                 size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Pool *pool = store_pool(&api->truth, name_of_owner(nodes[i]));
        if (pool == NULL || is_rolling_out(pool) || has_other_template(&api->truth, pool) ||
            pool->spec.replicas < (int64_t)count || !is_counted(api, policy, nodes[i]) ||
            is_known_to_be_kept(api, policy, nodes[i]))
            return false;
    }
    const Process *mcm = api->processes[PROCESS_MCM];
    return mcm == NULL || mcm->state != PROCESS_DOWN;
}
