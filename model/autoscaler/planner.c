#include "model/autoscaler/planner.h"

#include <string.h>

#include "model/autoscaler/provider.h"
#include "model/kube/decide.h"

#define MAX_NODE_DELETION_TIME (5 * MINUTE)

typedef enum { RANK_EMPTY, RANK_UNNEEDED_BEFORE, RANK_OTHER, RANK_COUNT, RANK_NONE } Rank;

static bool is_below(const Process *process, int64_t requested, int64_t capacity) {
    double share = capacity == 0 ? 0 : (double)requested / (double)capacity;
    double threshold = (double)flag_of(process, FLAG_UTILIZATION_THRESHOLD) / RATIO_ONE;
    return is_on(process, SWITCH_INCLUSIVE_THRESHOLD) ? share <= threshold : share < threshold;
}

static bool is_underutilized(const Process *process, const ListedNode *listed, const Bin *bin) {
    Resources capacity = process->spec->pools[bin->pool].capacity;
    return is_below(process, bin->requests.millicores - listed->lingering.millicores,
                    capacity.millicores) &&
           is_below(process, bin->requests.bytes - listed->lingering.bytes, capacity.bytes);
}

// unremovableReasonAndNodeUtilization. A cordon does not matter, and the hard taint matters only
// for a while, so a node whose deletion is slow is chosen again.
static bool is_candidate(Autoscaler *autoscaler, const ListedNode *listed, const Bin *bin) {
    const Node *node = &listed->node;
    if (node_has_taint(node, TAINT_TO_BE_DELETED) && node->spec.to_be_deleted_at != NO_STAMP &&
        !is_due(autoscaler, stamp_time(node->spec.to_be_deleted_at) + MAX_NODE_DELETION_TIME))
        return false;
    return !node->annotations.scale_down_disabled &&
           is_underutilized(&autoscaler->process, listed, bin);
}

// FilterOutUnremovable, and the order of ScaleDownCandidatesSortingProcessor.
static Rank rank_of(Autoscaler *autoscaler, const ListedNode *listed, const Bin *bin) {
    Name name = listed->node.meta.name;
    if (listed->deleting || table_has(&autoscaler->unremovable, name) ||
        !decide_whether(&autoscaler->process, DECIDE_CANDIDATE, &listed->node.meta,
                        is_candidate(autoscaler, listed, bin)))
        return RANK_NONE;
    if (listed->empty && bin->simulated == NULL)
        return RANK_EMPTY;
    return table_has(&autoscaler->unneeded, name) ? RANK_UNNEEDED_BEFORE : RANK_OTHER;
}

int32_t budget_left(Process *process, uint32_t workload, int32_t spent) {
    Name name = {workload, 0};
    const Workload *cached = store_workload(lister_view(process, KIND_WORKLOAD, name), name);
    if (process->spec->workloads[workload].budget_type == BUDGET_NONE || cached == NULL)
        return INT32_MAX;
    return cached->status.budget.allowed - spent;
}

// GetPodsToMove. Adds the node's own pods to those that the simulation put there.
static void add_own_pods(Autoscaler *autoscaler, Name node, Bin *bin) {
    Process *process = &autoscaler->process;
    const Store *cache = lister_view(process, KIND_POD, EVERY_NAME);
    const NodeLoad *load = store_node_load(cache, node);
    SimulatedPod *pods = SCRATCH_ARRAY(process->sim, SimulatedPod, load->count);
    for (uint32_t i = 0; i < load->count; i++) {
        Name pod = load->pods[i];
        if (is_daemon_set_pod(process->spec, pod) ||
            (table_has(&autoscaler->terminating, pod) &&
             is_due(autoscaler, pod_written_off_at(process->spec, store_pod(cache, pod)))))
            continue;
        pods[i] = (SimulatedPod){.workload = pod.owner, .bin = bin};
        pod_settle(&pods[i]);
    }
}

// findPlaceFor. The pods move for good if all find a place, so that later candidates can neither
// count on the same room nor leave them behind.
static bool move_pods(Bins *bins, Bin *from) {
    bool was_open = from->open;
    from->open = false;
    SimulatedPod *stuck = from->simulated;
    while (stuck != NULL && (stuck->bin = bins_place(bins, stuck->workload)) != NULL)
        stuck = stuck->next;
    for (SimulatedPod *pod = from->simulated, *next = NULL; pod != stuck; pod = next) {
        next = pod->next;
        if (stuck == NULL)
            pod_settle(pod);
        else
            bin_load(bins->spec, pod->bin, pod->workload, -1);
    }
    from->open = was_open && stuck != NULL;
    return stuck == NULL;
}

// SimulateNodeRemoval. `spent` counts each workload's evictions in the plan so far. Returns
// REMOVAL_KINDS for a node that must stay.
static RemovalKind simulate_removal(Autoscaler *autoscaler, Snapshot *snapshot,
                                    const ListedNode *listed, int32_t *spent) {
    Process *process = &autoscaler->process;
    Bin *bin = snapshot_bin(snapshot, listed);
    add_own_pods(autoscaler, listed->node.meta.name, bin);
    size_t count = 0;
    for (const SimulatedPod *pod = bin->simulated; pod != NULL; pod = pod->next, count++)
        if (budget_left(process, pod->workload, spent[pod->workload]) < 1)
            return REMOVAL_KINDS;

    uint32_t *evicted = SCRATCH_ARRAY(process->sim, uint32_t, count);
    count = 0;
    for (const SimulatedPod *pod = bin->simulated; pod != NULL; pod = pod->next)
        evicted[count++] = pod->workload;
    if (!move_pods(&snapshot->bins, bin))
        return REMOVAL_KINDS;
    bool risky = false;
    for (size_t i = 0; i < count; i++)
        risky |= budget_left(process, evicted[i], spent[evicted[i]]++) < 1;
    if (count == 0)
        return REMOVAL_EMPTY;
    return risky ? REMOVAL_RISKY_DRAIN : REMOVAL_DRAIN;
}

// unneededNodesLimit: the list grows only as fast as nodes could be removed.
static size_t unneeded_limit(const Autoscaler *autoscaler) {
    const Process *process = &autoscaler->process;
    int64_t parallel = LESSER(flag_of(process, FLAG_MAX_SCALE_DOWN_PARALLELISM), MAX_LIVE_OBJECTS);
    int64_t scans = flag_of(process, FLAG_UNNEEDED_TIME) / flag_of(process, FLAG_SCAN_INTERVAL);
    int64_t known = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++)
        known += table_series(&autoscaler->unneeded, pool)->count;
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
    Time *recheck = table_ensure(&autoscaler->unremovable, arena_of(autoscaler), node);
    *recheck = autoscaler->now + flag_of(&autoscaler->process, FLAG_UNREMOVABLE_RECHECK);
    request_pass(autoscaler);
}

// How many nodes each pool has above its minimum.
static int32_t *spare_nodes(Autoscaler *autoscaler) {
    const ClusterSpec *spec = autoscaler->process.spec;
    int32_t *spare = SCRATCH_ARRAY(autoscaler->process.sim, int32_t, spec->pool_count);
    for (uint32_t pool = 0; pool < spec->pool_count; pool++)
        spare[pool] = provider_spare_nodes(autoscaler, pool);
    return spare;
}

// GetScaleDownCandidates
static Rank *rank_nodes(Autoscaler *autoscaler, const Snapshot *snapshot, Plan *plan) {
    const int32_t *spare = spare_nodes(autoscaler);
    Rank *ranks = SCRATCH_ARRAY(autoscaler->process.sim, Rank, snapshot->node_count);
    for (size_t i = 0; i < snapshot->node_count; i++) {
        const ListedNode *listed = &snapshot->nodes[i];
        Bin *bin = &snapshot->bins.items[i];
        bool eligible = listed->managed && !listed->replaced && spare[bin->pool] > 0;
        plan->has_candidates |= eligible;
        ranks[i] = eligible ? rank_of(autoscaler, listed, bin) : RANK_NONE;
        bin->open &= !listed->deleting;
    }
    return ranks;
}

Plan plan_scale_down(Autoscaler *autoscaler, Snapshot *snapshot) {
    const Process *process = &autoscaler->process;
    snapshot->bins.count = snapshot->node_count; // no pod is moved to a node that is not there yet
    snapshot->bins.cursor = 0;
    snapshot->bins.backwards = !autoscaler->moves_forwards;
    expire_unremovable(autoscaler);
    size_t limit = LESSER(unneeded_limit(autoscaler), snapshot->node_count);
    Plan plan = {.removals = SCRATCH_ARRAY(process->sim, Removal, limit)};
    const Rank *ranks = rank_nodes(autoscaler, snapshot, &plan);
    int32_t *spent = SCRATCH_ARRAY(process->sim, int32_t, process->spec->workload_count);
    memset(spent, 0, process->spec->workload_count * sizeof *spent);

    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < snapshot->node_count && plan.count < limit; i++) {
            if (ranks[i] != rank)
                continue;
            const ListedNode *listed = &snapshot->nodes[i];
            RemovalKind kind = simulate_removal(autoscaler, snapshot, listed, spent);
            if (kind == REMOVAL_KINDS)
                remember_unremovable(autoscaler, listed->node.meta.name);
            else
                plan.removals[plan.count++] = (Removal){&listed->node, kind};
        }
    remember_unneeded(autoscaler, plan);
    return plan;
}

static bool is_unneeded_long_enough(Autoscaler *autoscaler, const Node *node) {
    const Unneeded *entry = table_find(&autoscaler->unneeded, node->meta.name);
    const Process *process = &autoscaler->process;
    Duration time = flag_of(process, is_usable(node) ? FLAG_UNNEEDED_TIME : FLAG_UNREADY_TIME);
    return (time == 0 && is_on(process, SWITCH_REMOVE_WITHOUT_WAIT)) ||
           has_lasted(autoscaler, entry->since, time);
}

Plan plan_nodes_to_delete(Autoscaler *autoscaler, Plan plan) {
    Process *process = &autoscaler->process;
    size_t count = 0;
    for (size_t i = 0; i < plan.count; i++)
        if (is_unneeded_long_enough(autoscaler, plan.removals[i].node))
            plan.removals[count++] = plan.removals[i];
    // Upstream takes them from a map.
    bool backwards =
        count > 1 && process_breaks_tie(process, KIND_NODE, plan.removals[0].node->meta.name);

    int32_t *spare = spare_nodes(autoscaler);
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++)
        spare[pool] -= (int32_t)table_series(&autoscaler->deletions, pool)->count;
    Plan chosen = {.removals = SCRATCH_ARRAY(process->sim, Removal, count)};
    for (RemovalKind kind = 0; kind < REMOVAL_KINDS; kind++)
        for (size_t i = 0; i < count; i++) {
            Removal removal = plan.removals[backwards ? count - 1 - i : i];
            if (removal.kind == kind && spare[removal.node->meta.name.owner]-- > 0)
                chosen.removals[chosen.count++] = removal;
        }
    return chosen;
}
