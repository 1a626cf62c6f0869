#include "model/autoscaler/planner.h"

#include "model/autoscaler/provider.h"
#include "model/kube/hook.h"

#define MAX_NODE_DELETION_TIME (5 * MINUTE)

// The order of ScaleDownCandidatesSortingProcessor.
typedef enum { RANK_EMPTY, RANK_UNNEEDED_BEFORE, RANK_OTHER, RANK_COUNT } Rank;

typedef struct {
    ListedNode *listed;
    Rank rank;
} Candidate;

typedef struct {
    Autoscaler *autoscaler;
    int32_t *spent;                 // by workload, the evictions in the plan so far
    int32_t in_zone[ZONE_CAPACITY]; // the nodes that the plan leaves so far
    bool order_is_open;             // a search may still reverse the order of destinations
} Planner;

// A cordon does not matter, and the hard taint matters only for a while, so a node whose deletion
// is slow is chosen again.
static bool is_candidate(Autoscaler *autoscaler, const ListedNode *listed) {
    MODELS("unremovableReasonAndNodeUtilization");
    const Node *node = &listed->node;
    if (node_has_taint(node, TAINT_TO_BE_DELETED) && node->spec.to_be_deleted_at != NO_STAMP &&
        !is_due(autoscaler, stamp_time(node->spec.to_be_deleted_at) + MAX_NODE_DELETION_TIME))
        return false;
    return !node->annotations.scale_down_disabled && is_underused(autoscaler, listed);
}

static Rank rank_of(const Autoscaler *autoscaler, const ListedNode *listed) {
    if (listed->empty && listed->bin.simulated == NULL)
        return RANK_EMPTY;
    return table_has(&autoscaler->unneeded, listed->node.meta.name) ? RANK_UNNEEDED_BEFORE
                                                                    : RANK_OTHER;
}

// Returns how many there are, and says whether any node's pool could spare it.
static size_t list_candidates(Autoscaler *autoscaler, const Candidate **list, bool *any_spare) {
    MODELS("GetScaleDownCandidates");
    MODELS("FilterOutUnremovable");
    Process *process = &autoscaler->process;
    const Snapshot *snapshot = &autoscaler->snapshot;
    // A rule may make a candidate of any node.
    const Table *nodes =
        is_hooked(process, HOOK_CANDIDATE) ? &snapshot->nodes : &snapshot->sets[NODES_UNDERUSED];
    Candidate *candidates = SCRATCH_ARRAY(process->sim, Candidate, snapshot->bins.count);
    size_t count = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        const NodeGroup *group = &autoscaler->groups[pool];
        if ((*any_spare && table_series(nodes, pool)->count == 0) ||
            registered_nodes(group) == (group->upcoming > 0 ? group->nodes[NODE_NOT_STARTED] : 0) ||
            provider_spare_nodes(autoscaler, pool) <= 0)
            continue;
        *any_spare = true;
        FOR_EACH_NUMBER (number, table_series(nodes, pool)) {
            ListedNode *listed = snapshot_find(autoscaler, (Name){pool, number});
            if (listed->membership == MEMBER_LISTED && !listed->bin.closed &&
                !table_has(&autoscaler->unremovable, (Name){pool, number}) &&
                HOOKED(process, HOOK_CANDIDATE, is_candidate(autoscaler, listed),
                       &listed->node.meta))
                candidates[count++] = (Candidate){listed, rank_of(autoscaler, listed)};
        }
    }
    *list = candidates;
    return count;
}

// How many more of the workload's pods may be evicted, after `spent` evictions.
static int32_t budget_left(Process *process, uint32_t workload, int32_t spent) {
    if (process->spec->workloads[workload].budget_type == BUDGET_NONE)
        return INT32_MAX;
    Name name = {workload, 0};
    const Workload *cached = store_workload(lister_view(process, KIND_WORKLOAD, name), name);
    return cached != NULL ? cached->status.budget.allowed - spent : INT32_MAX;
}

// The annotation is asked before the budget, so "true" lets a drain begin that the budget refuses.
bool blocks_drain(Process *process, const PodShape *pod, uint32_t workload, int32_t spent) {
    MODELS("Drainable");
    if (pod->safe_to_evict != SAFE_TO_EVICT_UNSET)
        return pod->safe_to_evict == SAFE_TO_EVICT_FALSE;
    return budget_left(process, workload, spent) < 1;
}

// The node's own pods, and copies of those that the simulation put there.
static size_t list_pods_to_move(Autoscaler *autoscaler, ListedNode *listed, SimulatedPod **list) {
    MODELS("GetPodsToMove");
    snapshot_list_movable(autoscaler, listed);
    *list = listed->movable;
    if (listed->bin.simulated == NULL)
        return listed->movable_count;
    size_t most = listed->movable_count, count = 0;
    for (const SimulatedPod *pod = listed->bin.simulated; pod != NULL; pod = pod->next)
        most++;
    SimulatedPod *pods = *list = SCRATCH_ARRAY(autoscaler->process.sim, SimulatedPod, most);
    for (; count < listed->movable_count; count++)
        pods[count] = listed->movable[count];
    for (const SimulatedPod *pod = listed->bin.simulated; pod != NULL; pod = pod->next)
        pods[count++] = *pod;
    return count;
}

// Takes the pods out of their spread constraints' counts, or with a `sign` of 1 puts them back. A
// zone that loses its last node no longer counts.
static void count_in_zone(Planner *planner, Zone zone, const SimulatedPod *pods, size_t count,
                          int32_t sign) {
    Autoscaler *autoscaler = planner->autoscaler;
    if (is_on(&autoscaler->process, SWITCH_SIMULATE_WITHOUT_NODE))
        planner->in_zone[zone] += sign;
    for (const SimulatedPod *pod = pods; pod < pods + count; pod++) {
        if (!is_spread(pod))
            continue;
        Siblings *siblings = simulation_siblings(&autoscaler->snapshot.simulation, pod);
        siblings->by_zone.pods[zone] += pod->terminating ? 0 : sign;
        siblings->zones = planner->in_zone[zone] > 0 ? siblings->zones | ZONE_BIT(zone)
                                                     : siblings->zones & ~ZONE_BIT(zone);
    }
}

// Upstream takes candidates and destinations from two maps. In one order, each node's pods would go
// to the next candidate and be charged to their budget again, which real runs rarely show. So the
// destinations go backwards unless a search says otherwise. Upstream's hints keep an order.
static void choose_order(Planner *planner, uint32_t workload) {
    Autoscaler *autoscaler = planner->autoscaler;
    if (planner->order_is_open &&
        process_breaks_tie(&autoscaler->process, KIND_WORKLOAD, (Name){workload, 0}))
        autoscaler->moves_forwards = !autoscaler->moves_forwards;
    planner->order_is_open = false;
    autoscaler->snapshot.bins.backwards = !autoscaler->moves_forwards;
}

// The pods move for good if all find a place, so that later candidates can neither count on the
// same room nor leave them behind.
static bool find_place_for(Planner *planner, Bin *from, SimulatedPod *pods, size_t count) {
    MODELS("findPlaceFor");
    Snapshot *snapshot = &planner->autoscaler->snapshot;
    Simulation *simulation = &snapshot->simulation;
    if (count > 0)
        choose_order(planner, pods->workload);
    bin_set_closed(simulation, from, true);
    count_in_zone(planner, from->node.shape->zone, pods, count, -1);
    size_t placed = 0;
    while (placed < count && bins_place(simulation, &snapshot->bins, &pods[placed]))
        placed++;
    if (placed == count)
        return true;
    while (placed > 0)
        bin_take_out(simulation, &pods[--placed]);
    count_in_zone(planner, from->node.shape->zone, pods, count, 1);
    bin_set_closed(simulation, from, false);
    return false;
}

// Returns REMOVAL_KINDS for a node that must stay.
static RemovalKind simulate_removal(Planner *planner, ListedNode *listed) {
    MODELS("SimulateNodeRemoval");
    Process *process = &planner->autoscaler->process;
    SimulatedPod *pods = NULL;
    size_t count = list_pods_to_move(planner->autoscaler, listed, &pods);
    for (const SimulatedPod *pod = pods; pod < pods + count; pod++)
        if (blocks_drain(process, pod->spec.shape, pod->workload, planner->spent[pod->workload]))
            return REMOVAL_KINDS;
    if (!find_place_for(planner, &listed->bin, pods, count))
        return REMOVAL_KINDS;
    bool risky = false;
    for (const SimulatedPod *pod = pods; pod < pods + count; pod++)
        risky |= budget_left(process, pod->workload, planner->spent[pod->workload]++) < 1;
    if (count == 0)
        return REMOVAL_EMPTY;
    return risky ? REMOVAL_RISKY_DRAIN : REMOVAL_DRAIN;
}

// The list grows only as fast as nodes could be removed.
static size_t unneeded_limit(const Autoscaler *autoscaler) {
    MODELS("unneededNodesLimit");
    const Process *process = &autoscaler->process;
    int64_t parallel = LESSER(flag_of(process, FLAG_MAX_SCALE_DOWN_PARALLELISM), MAX_LIVE_OBJECTS);
    int64_t scans = flag_of(process, FLAG_UNNEEDED_TIME) / flag_of(process, FLAG_SCAN_INTERVAL);
    int64_t known = (int64_t)count_entries(&autoscaler->unneeded);
    scans = LESSER(GREATER(scans, 1), MAX_LIVE_OBJECTS);
    return (size_t)LESSER(known + 2 * parallel, (scans + 1) * parallel);
}

// unneeded.Nodes.Update
static void remember_unneeded(Autoscaler *autoscaler, Plan plan) {
    for (size_t i = 0; i < plan.count; i++) {
        Unneeded *entry = table_ensure(&autoscaler->unneeded, arena_of(autoscaler),
                                       plan.removals[i].node->meta.name);
        if (entry->since == 0) { // no pass runs at time 0
            entry->since = autoscaler->now;
            request_pass(autoscaler);
        }
        entry->confirmed = autoscaler->now;
    }
    if (count_entries(&autoscaler->unneeded) == plan.count)
        return;
    const Unneeded *entry = NULL;
    FOR_EACH_ENTRY (name, entry, &autoscaler->unneeded)
        if (entry->confirmed != autoscaler->now) {
            table_remove(&autoscaler->unneeded, arena_of(autoscaler), name);
            request_pass(autoscaler);
        }
}

static void expire_unremovable(Autoscaler *autoscaler) {
    const Time *recheck = NULL;
    FOR_EACH_ENTRY (name, recheck, &autoscaler->unremovable)
        if (is_due(autoscaler, *recheck))
            table_remove(&autoscaler->unremovable, arena_of(autoscaler), name);
}

static void remember_unremovable(Autoscaler *autoscaler, Name node) {
    PROBE(autoscaler->process.sim, "autoscaler/pods-cannot-move");
    Time *recheck = table_ensure(&autoscaler->unremovable, arena_of(autoscaler), node);
    *recheck = autoscaler->now + flag_of(&autoscaler->process, FLAG_UNREMOVABLE_RECHECK);
    request_pass(autoscaler);
}

static void categorize(Autoscaler *autoscaler, const Candidate *candidates, size_t count,
                       Plan *plan) {
    MODELS("categorizeNodes");
    const Process *process = &autoscaler->process;
    size_t limit = LESSER(unneeded_limit(autoscaler), count);
    plan->removals = SCRATCH_ARRAY(process->sim, Removal, limit);
    Planner planner = {autoscaler,
                       SCRATCH_ARRAY(process->sim, int32_t, process->spec->workload_count),
                       .order_is_open = count > 1};
    memset(planner.spent, 0, process->spec->workload_count * sizeof *planner.spent);
    memcpy(planner.in_zone, autoscaler->snapshot.in_zone, sizeof planner.in_zone);
    autoscaler->snapshot.bins.cursor = 0;
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < count && plan->count < limit; i++) {
            if (candidates[i].rank != rank)
                continue;
            ListedNode *listed = candidates[i].listed;
            RemovalKind kind = simulate_removal(&planner, listed);
            if (kind == REMOVAL_KINDS)
                remember_unremovable(autoscaler, listed->node.meta.name);
            else
                plan->removals[plan->count++] = (Removal){&listed->node, kind};
        }
}

Plan plan_scale_down(Autoscaler *autoscaler) {
    MODELS("UpdateClusterState");
    Snapshot *snapshot = &autoscaler->snapshot;
    for (size_t i = 0; i < snapshot->deleting_count; i++) {
        ListedNode *listed = snapshot_find(autoscaler, snapshot->deleting[i]);
        if (listed != NULL)
            bin_set_closed(&snapshot->simulation, &listed->bin, true);
    }
    expire_unremovable(autoscaler);
    Plan plan = {0};
    const Candidate *candidates = NULL;
    size_t count = list_candidates(autoscaler, &candidates, &plan.has_candidates);
    if (count > 0)
        categorize(autoscaler, candidates, count, &plan);
    remember_unneeded(autoscaler, plan);
    return plan;
}

static bool is_unneeded_long_enough(Autoscaler *autoscaler, const Node *node) {
    MODELS("unremovableReason");
    const Unneeded *entry = table_find(&autoscaler->unneeded, node->meta.name);
    const PoolAutoscaling *options = &autoscaler->groups[node->meta.name.owner].options;
    Duration time = is_usable(node) ? options->unneeded_time : options->unready_time;
    return (time == 0 && is_on(&autoscaler->process, SWITCH_REMOVE_WITHOUT_WAIT)) ||
           has_lasted(autoscaler, entry->since, time);
}

Plan plan_nodes_to_delete(Autoscaler *autoscaler, Plan plan) {
    MODELS("NodesToDelete");
    Process *process = &autoscaler->process;
    size_t count = 0;
    for (size_t i = 0; i < plan.count; i++)
        if (is_unneeded_long_enough(autoscaler, plan.removals[i].node))
            plan.removals[count++] = plan.removals[i];
    if (count == 0)
        return (Plan){0};
    // Upstream takes them from a map.
    bool backwards =
        count > 1 && process_breaks_tie(process, KIND_NODE, plan.removals[0].node->meta.name);

    int32_t *spare = SCRATCH_ARRAY(process->sim, int32_t, process->spec->pool_count);
    for (size_t i = 0; i < count; i++) {
        uint32_t pool = plan.removals[i].node->meta.name.owner;
        spare[pool] = provider_spare_nodes(autoscaler, pool) -
                      (int32_t)table_series(&autoscaler->deletions, pool)->count;
    }
    Plan chosen = {.removals = SCRATCH_ARRAY(process->sim, Removal, count)};
    for (RemovalKind kind = 0; kind < REMOVAL_KINDS; kind++)
        for (size_t i = 0; i < count; i++) {
            Removal removal = plan.removals[backwards ? count - 1 - i : i];
            if (removal.kind == kind && spare[removal.node->meta.name.owner]-- > 0)
                chosen.removals[chosen.count++] = removal;
        }
    return chosen;
}
