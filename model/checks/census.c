#include "model/checks/census.h"

static void count_machine(PoolCensus *counts, const Machine *machine, int32_t sign) {
    if (machine == NULL)
        return;
    counts->machines += sign;
    if (machine->meta.deleted != NO_STAMP)
        return;
    counts->undeleted += sign;
    counts->running += sign * phase_is_running(machine->status.phase);
    counts->joining += sign * phase_is_joining(machine->status.phase);
    counts->preserved_failed += sign * machine_is_kept_failed(machine);
}

static bool node_is_outdated(const Node *node, const Pool *pool) {
    return node != NULL && (node->annotations.mco.current_config != pool->spec.template_number ||
                            node_is_being_reconfigured(node));
}

// Counts what depends on the pool's template.
static void recount(Census *census, const Pool *pool) {
    const Store *truth = census->truth;
    uint32_t owner = pool->meta.name.owner;
    PoolCensus *counts = &census->pools[owner];
    counts->current_set = 0;
    counts->outdated_nodes = 0;
    FOR_EACH_NUMBER (number, store_owned(truth, KIND_MACHINESET, owner))
        if (store_machineset(truth, (Name){owner, number})->spec.template_number ==
            pool->spec.template_number)
            counts->current_set = number;
    if (is_managed_by_mcm(truth->spec, pool->meta.name))
        return;
    FOR_EACH_NUMBER (number, store_owned(truth, KIND_NODE, owner))
        counts->outdated_nodes += node_is_outdated(store_node(truth, (Name){owner, number}), pool);
}

static const MachineCounts *current_machines(const Census *census, uint32_t pool) {
    return &store_set_index(census->truth, (Name){pool, census->pools[pool].current_set})->counts;
}

int32_t census_outdated_machines(const Census *census, uint32_t pool) {
    const MachineCounts *current = current_machines(census, pool);
    return census->pools[pool].undeleted - (current->total - current->deleting);
}

static int32_t current_running(const Census *census, uint32_t pool) {
    const MachineCounts *current = current_machines(census, pool);
    return current->in_phase[PHASE_RUNNING] + current->in_phase[PHASE_AVAILABLE];
}

int32_t census_distance(const Census *census, uint32_t owner) {
    const PoolCensus *counts = &census->pools[owner];
    if (!is_managed_by_mcm(census->truth->spec, (Name){owner, 0}))
        return counts->outdated_nodes;
    const Pool *pool = store_pool(census->truth, (Name){owner, 0});
    int32_t wanted = pool != NULL && pool->meta.deleted == NO_STAMP ? pool->spec.replicas : 0;
    int32_t in_place = LESSER(current_running(census, owner) + counts->preserved_failed, wanted);
    return (wanted - in_place) + (counts->machines - in_place);
}

static bool is_settled(const Census *census, const Pool *pool) {
    uint32_t owner = pool->meta.name.owner;
    const PoolCensus *counts = &census->pools[owner];
    const PoolSpec *spec = &census->truth->spec->pools[owner];
    if (spec->manager == MANAGER_MCO)
        return counts->outdated_nodes == 0 || pool->spec.paused;
    if (counts->machines != counts->running + counts->preserved_failed ||
        pool->meta.deleted != NO_STAMP)
        return false;
    // A rollout that waits for its user keeps its surge.
    if ((pool->spec.paused || spec->strategy == STRATEGY_IN_PLACE_MANUAL) &&
        census_outdated_machines(census, owner) > 0)
        return counts->machines >= pool->spec.replicas;
    return counts->machines == pool->spec.replicas &&
           counts->running == current_running(census, owner);
}

static void review(Census *census, uint32_t owner, const Pool *pool) {
    PoolCensus *counts = &census->pools[owner];
    if (pool != NULL ? !is_settled(census, pool) : counts->machines > 0)
        counts->settled_since = UNSETTLED;
    else if (counts->settled_since == UNSETTLED)
        counts->settled_since = census->sim->now;
}

static bool is_unready(const Node *node) {
    return node != NULL && !node_is_ready(node);
}

void census_take(Census *census, Sim *sim, const Store *truth) {
    *census = (Census){.sim = sim,
                       .truth = truth,
                       .pools = ARENA_ARRAY(&sim->arena, PoolCensus, truth->spec->pool_count)};
    if (truth->spec->autoscaler) {
        FOR_EACH_OBJECT (Node, node, truth)
            census->unready_nodes += is_unready(node);
        FOR_EACH_OBJECT (Pod, pod, truth)
            if (!pod_is_bound(pod))
                table_mark(&census->pending_pods, &sim->arena, pod->meta.name, true);
    }
    FOR_EACH_OBJECT (Machine, machine, truth)
        count_machine(&census->pools[machine->meta.name.owner], machine, 1);
    FOR_EACH_OBJECT (Pool, pool, truth) {
        recount(census, pool);
        review(census, pool->meta.name.owner, pool);
    }
}

// Returns whether the change can matter.
static bool count(Census *census, const Change *change, const Pool *pool) {
    PoolCensus *counts = &census->pools[change->name.owner];
    bool comes_or_goes = change->before == NULL || change->after == NULL;
    if (change->kind == KIND_MACHINE) {
        count_machine(counts, as_machine(change->before), -1);
        count_machine(counts, as_machine(change->after), 1);
    } else if (pool == NULL) {
        return true;
    } else if (change->kind == KIND_NODE) {
        if (is_managed_by_mcm(census->truth->spec, change->name))
            return false;
        counts->outdated_nodes += node_is_outdated(as_node(change->after), pool) -
                                  node_is_outdated(as_node(change->before), pool);
    } else if (comes_or_goes || (change->kind == KIND_POOL &&
                                 change->before->generation != change->after->generation)) {
        recount(census, pool);
    } else {
        return false;
    }
    return true;
}

static void count_for_autoscaler(Census *census, const Change *change) {
    if (change->kind == KIND_NODE)
        census->unready_nodes +=
            is_unready(as_node(change->after)) - is_unready(as_node(change->before));
    else if (change->kind == KIND_POD &&
             pod_is_pending(as_pod(change->before)) != pod_is_pending(as_pod(change->after)))
        table_mark(&census->pending_pods, &census->sim->arena, change->name,
                   pod_is_pending(as_pod(change->after)));
}

void census_update(Census *census, const Change *change) {
    if (census->truth->spec->autoscaler)
        count_for_autoscaler(census, change);
    if ((CENSUS_KINDS & KIND_BIT(change->kind)) == 0 ||
        change->name.owner >= census->truth->spec->pool_count)
        return;
    const Pool *pool = store_pool(census->truth, name_of_owner(change->name));
    if (count(census, change, pool))
        review(census, change->name.owner, pool);
}
