#include "model/autoscaler/snapshot.h"

#include <stdlib.h>

#include "model/autoscaler/provider.h"

#define MAX_NODE_STARTUP_TIME (15 * MINUTE)
#define LONG_TERMINATING_EXTRA (30 * SECOND)

void snapshot_init(Autoscaler *autoscaler) {
    autoscaler->snapshot =
        (Snapshot){.nodes = TABLE_OF(ListedNode),
                   .bins.starts = ARENA_ARRAY(arena_of(autoscaler), uint32_t,
                                              autoscaler->process.spec->pool_count + 1),
                   .simulation = simulation_new(autoscaler->process.spec, arena_of(autoscaler))};
}

static void forget_movable(Autoscaler *autoscaler, ListedNode *listed) {
    arena_free(arena_of(autoscaler), listed->movable,
               listed->movable_capacity * sizeof(SimulatedPod));
    listed->movable = NULL;
    listed->movable_count = listed->movable_capacity = 0;
}

void snapshot_list_movable(Autoscaler *autoscaler, ListedNode *listed) {
    const Store *cache = autoscaler->snapshot.simulation.cache;
    Name name = listed->bin.node.name;
    if ((listed->empty || listed->movable != NULL) &&
        !table_has(&autoscaler->snapshot.sets[NODES_CHANGED], name))
        return;
    forget_movable(autoscaler, listed);
    const NodeLoad *load = store_node_load(cache, name);
    listed->movable_capacity = load->count;
    listed->movable = arena_alloc_raw(arena_of(autoscaler), load->count * sizeof(SimulatedPod));
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(cache, load->pods[i]);
        if (must_move(&autoscaler->process, pod, autoscaler->now))
            simulate_pod(&listed->movable[listed->movable_count++], pod);
    }
}

void snapshot_clear(Autoscaler *autoscaler) {
    Snapshot *snapshot = &autoscaler->snapshot;
    Arena *arena = arena_of(autoscaler);
    ListedNode *listed = NULL;
    FOR_EACH_ENTRY (name, listed, &snapshot->nodes)
        forget_movable(autoscaler, listed);
    table_clear(&snapshot->nodes, arena);
    for (NodeSet set = 0; set < NODE_SETS; set++)
        table_clear(&snapshot->sets[set], arena);
    table_clear(&snapshot->simulation.siblings, arena);
    arena_free(arena, snapshot->bins.starts,
               (autoscaler->process.spec->pool_count + 1) * sizeof(uint32_t));
    if (snapshot->bin_capacity > 0)
        arena_free(arena, (void *)snapshot->bins.items, snapshot->bin_capacity * sizeof(Bin *));
}

bool is_usable(const Node *node) {
    MODELS("GetNodeReadiness");
    MODELS("FilterOutNodesWithStartupTaints");
    ConditionTypes faults =
        CONDITION_BIT(CONDITION_DISK_PRESSURE) | CONDITION_BIT(CONDITION_NETWORK_UNAVAILABLE);
    return node_is_ready(node) && (node->status.conditions.true_types & faults) == 0 &&
           !node_has_taint(node, TAINT_CRITICAL_COMPONENTS);
}

static bool is_below(const Process *process, int64_t threshold, int64_t requested,
                     int64_t capacity) {
    double share = capacity == 0 ? 0 : (double)requested / (double)capacity;
    double limit = (double)threshold / RATIO_ONE;
    return is_on(process, SWITCH_INCLUSIVE_THRESHOLD) ? share <= limit : share < limit;
}

bool is_underused(const Autoscaler *autoscaler, const ListedNode *listed) {
    MODELS("isNodeBelowUtilizationThreshold");
    const NodeInfo *node = &listed->bin.node;
    int64_t threshold = autoscaler->groups[node->name.owner].options.utilization_threshold;
    Resources used = node->requests, capacity = node->shape->capacity;
    resources_add(&used, listed->lingering, -1);
    return is_below(&autoscaler->process, threshold, used.millicores, capacity.millicores) &&
           is_below(&autoscaler->process, threshold, used.bytes, capacity.bytes);
}

Taints lasting_taints(const Node *node) {
    MODELS("SanitizeTaints");
    Taints of_conditions = TAINT_BIT(TAINT_NETWORK_UNAVAILABLE + 1) - 1;
    return node->spec.taints &
           ~(of_conditions | TAINT_BIT(TAINT_TO_BE_DELETED) | TAINT_BIT(TAINT_DELETION_CANDIDATE) |
             TAINT_BIT(TAINT_CRITICAL_COMPONENTS));
}

// Upstream adds the grace period to a deletionTimestamp that includes it already.
Time pod_written_off_at(const Pod *pod) {
    if (pod->meta.deleted == NO_STAMP)
        return FOREVER;
    return stamp_time(pod->meta.deleted) + 2 * pod->spec.shape->grace_period +
           LONG_TERMINATING_EXTRA;
}

static Time startup_deadline(const Node *node) {
    return stamp_time(node->meta.created) + MAX_NODE_STARTUP_TIME;
}

static NodeStanding standing_of(Autoscaler *autoscaler, const Node *node) {
    MODELS("updateReadinessStats");
    if (node_has_taint(node, TAINT_TO_BE_DELETED))
        return NODE_DELETED;
    if (is_usable(node))
        return NODE_READY;
    return is_due(autoscaler, startup_deadline(node)) ? NODE_UNREADY : NODE_NOT_STARTED;
}

// Adds the node to the sums and sets, or with a `sign` of -1 takes it out.
static void count_node(Autoscaler *autoscaler, const ListedNode *listed, int32_t sign) {
    Snapshot *snapshot = &autoscaler->snapshot;
    const Node *node = &listed->node;
    bool ready = is_usable(node) && !node->spec.unschedulable;
    bool unknown = listed->membership == MEMBER_UNKNOWN;
    snapshot->ready += ready ? sign : 0;
    snapshot->unready += listed->standing == NODE_UNREADY ? sign : 0;
    snapshot->unknown += unknown ? sign : 0;
    snapshot->unknown_ready += unknown && ready ? sign : 0;
    snapshot->in_zone[node->shape->zone] += sign;
    snapshot->largest =
        resources_max(snapshot->largest, node_room(&(NodeInfo){.shape = node->shape}));
    if (listed->membership == MEMBER_LISTED) {
        NodeGroup *group = &autoscaler->groups[node->meta.name.owner];
        group->nodes[listed->standing] += sign;
        group->template.current = false;
    }
}

static bool is_unusual(const ClusterSpec *spec, const Node *node) {
    const PoolSpec *pool = &spec->pools[node->meta.name.owner];
    return node->shape != &pool->node ||
           ((lasting_taints(node) ^ pool->taints) & ~spec->soft_taints) != 0;
}

// `listed` is NULL for a node that is gone.
static void sort_into_sets(Autoscaler *autoscaler, Name name, const ListedNode *listed) {
    bool managed = listed != NULL && listed->membership == MEMBER_LISTED;
    const bool member[NODE_SETS] = {
        [NODES_STARTING] = listed != NULL && listed->standing == NODE_NOT_STARTED,
        [NODES_UNDERUSED] = managed && is_underused(autoscaler, listed),
        [NODES_SOFT_TAINTED] =
            listed != NULL && node_has_taint(&listed->node, TAINT_DELETION_CANDIDATE),
        [NODES_UNUSUAL] = managed && is_unusual(autoscaler->process.spec, &listed->node)};
    for (NodeSet set = 0; set < NODE_SETS; set++)
        if (table_has(&autoscaler->snapshot.sets[set], name) != member[set])
            table_mark(&autoscaler->snapshot.sets[set], arena_of(autoscaler), name, member[set]);
}

static void describe_node(Autoscaler *autoscaler, ListedNode *listed, const Node *node) {
    Process *process = &autoscaler->process;
    const Store *cache = autoscaler->snapshot.simulation.cache;
    const NodeLoad *load = store_node_load(cache, node->meta.name);
    *listed = (ListedNode){.bin = {.node = node_info(node, load)},
                           .node = *node,
                           .standing = standing_of(autoscaler, node),
                           .membership = provider_membership(autoscaler, node->meta.name),
                           .empty = load->workload_pods == 0};
    if (!autoscaler->snapshot.discounts_pods)
        return;
    listed->empty = true;
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(cache, load->pods[i]);
        if (is_expendable(process, pod))
            node_info_add(&listed->bin.node, pod->spec.shape, -1);
        else if (pod_written_off_at(pod) <= autoscaler->now)
            resources_add(&listed->lingering, pod->spec.shape->requests, 1);
        else
            listed->empty &= pod->spec.shape->daemon_set;
    }
}

// Returns the index of the node's bin, or of its place, and moves the later pools' starts.
static size_t shift_bins(Autoscaler *autoscaler, Name name, int32_t by) {
    Bins *bins = &autoscaler->snapshot.bins;
    size_t low = bins->starts[name.owner];
    for (size_t high = bins->starts[name.owner + 1]; low < high;) {
        size_t middle = (low + high) / 2;
        if (bins->items[middle]->node.name.number < name.number)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t later = autoscaler->process.spec->pool_count; later > name.owner; later--)
        bins->starts[later] += (uint32_t)by;
    return low;
}

static ListedNode *insert_node(Autoscaler *autoscaler, Name name) {
    Snapshot *snapshot = &autoscaler->snapshot;
    Bins *bins = &snapshot->bins;
    if (bins->count == snapshot->bin_capacity) {
        snapshot->bin_capacity = GREATER(2 * bins->count, 8);
        bins->items =
            (Bin **)arena_grow(arena_of(autoscaler), (void *)bins->items,
                               bins->count * sizeof(Bin *), snapshot->bin_capacity * sizeof(Bin *));
    }
    size_t at = shift_bins(autoscaler, name, 1);
    memmove((void *)(bins->items + at + 1), (void *)(bins->items + at),
            (bins->count++ - at) * sizeof(Bin *));
    ListedNode *listed = table_ensure(&snapshot->nodes, arena_of(autoscaler), name);
    bins->items[at] = &listed->bin;
    return listed;
}

static void remove_node(Autoscaler *autoscaler, Name name) {
    Bins *bins = &autoscaler->snapshot.bins;
    size_t at = shift_bins(autoscaler, name, -1);
    memmove((void *)(bins->items + at), (void *)(bins->items + at + 1),
            (--bins->count - at) * sizeof(Bin *));
    table_remove(&autoscaler->snapshot.nodes, arena_of(autoscaler), name);
}

static void update_node(Autoscaler *autoscaler, Name name, const Node *node) {
    ListedNode *listed = snapshot_find(autoscaler, name);
    wake_group(autoscaler, name.owner);
    if (listed != NULL) {
        count_node(autoscaler, listed, -1);
        forget_movable(autoscaler, listed);
    }
    if (node != NULL) {
        listed = listed != NULL ? listed : insert_node(autoscaler, name);
        describe_node(autoscaler, listed, node);
        count_node(autoscaler, listed, 1);
    } else if (listed != NULL) {
        remove_node(autoscaler, name);
    }
    sort_into_sets(autoscaler, name, node != NULL ? listed : NULL);
}

// What changes with time alone.
static void mark_overdue(Autoscaler *autoscaler) {
    const Snapshot *snapshot = &autoscaler->snapshot;
    FOR_EACH_NAME (name, &snapshot->sets[NODES_STARTING])
        if (is_due(autoscaler, startup_deadline(&snapshot_find(autoscaler, name)->node)))
            snapshot_mark(autoscaler, name);
    FOR_EACH_NAME (name, &autoscaler->terminating) {
        const Pod *pod = store_pod(snapshot->simulation.cache, name);
        if (!is_due(autoscaler, pod_written_off_at(pod)))
            continue;
        autoscaler->snapshot.discounts_pods = true;
        snapshot_mark(autoscaler, pod->spec.node);
        table_mark(&autoscaler->terminating, arena_of(autoscaler), name, false);
    }
}

static void add_waiting(Autoscaler *autoscaler, const Pod *pod) {
    const Process *process = &autoscaler->process;
    Snapshot *snapshot = &autoscaler->snapshot;
    bool evicted = pod->meta.deleted != NO_STAMP && is_on(process, SWITCH_IGNORE_EVICTED_PODS);
    if (!evicted && !pod->spec.shape->daemon_set && !is_expendable(process, pod))
        simulate_pod(&snapshot->waiting[snapshot->waiting_count++], pod);
}

// Upstream sorts by priority alone. The rest brings alike pods together.
static int compare_waiting(const void *one, const void *other) {
    const SimulatedPod *a = one, *b = other;
    if (a->spec.shape->priority != b->spec.shape->priority)
        return a->spec.shape->priority > b->spec.shape->priority ? -1 : 1;
    if (a->workload != b->workload)
        return a->workload < b->workload ? -1 : 1;
    if (a->spec.volume_zone != b->spec.volume_zone)
        return a->spec.volume_zone - b->spec.volume_zone;
    if (a->created != b->created)
        return a->created < b->created ? -1 : 1;
    return a->terminating - b->terminating;
}

static void list_waiting_pods(Autoscaler *autoscaler) {
    MODELS("listPods");
    MODELS("currentlyDrainedPods");
    Sim *sim = autoscaler->process.sim;
    Snapshot *snapshot = &autoscaler->snapshot;
    const Store *cache = snapshot->simulation.cache;
    size_t most = count_entries(&autoscaler->pending);
    snapshot->deleting = SCRATCH_ARRAY(sim, Name, autoscaler->deleting);
    snapshot->waiting_count = snapshot->deleting_count = 0;
    FOR_EACH_NAME (node, &autoscaler->deletions) {
        most += store_node_load(cache, node)->count;
        snapshot->deleting[snapshot->deleting_count++] = node;
    }
    snapshot->waiting = SCRATCH_ARRAY(sim, SimulatedPod, most);

    for (uint32_t workload = 0; workload < autoscaler->pending.owners; workload++) {
        const Series *pending = table_series(&autoscaler->pending, workload);
        const Series *pods = store_owned(cache, KIND_POD, workload);
        FOR_EACH_NUMBER (number, pending)
            add_waiting(autoscaler, series_find(pods, number));
    }
    const Deletion *deletion = NULL;
    FOR_EACH_ENTRY (node, deletion, &autoscaler->deletions) {
        const NodeLoad *load = store_node_load(cache, node);
        for (uint32_t i = 0; deletion->drain && i < load->count; i++)
            add_waiting(autoscaler, store_pod(cache, load->pods[i]));
    }
    for (size_t i = 1; i < snapshot->waiting_count; i++)
        if (compare_waiting(&snapshot->waiting[i - 1], &snapshot->waiting[i]) > 0) {
            qsort(snapshot->waiting, snapshot->waiting_count, sizeof(SimulatedPod),
                  compare_waiting);
            break;
        }
}

static bool is_up_to_date(Autoscaler *autoscaler, const Store *cache) {
    FOR_EACH_OBJECT (Node, node, cache) {
        const ListedNode *listed = snapshot_find(autoscaler, node->meta.name);
        ListedNode fresh;
        describe_node(autoscaler, &fresh, node);
        if (listed->node.meta.version != node->meta.version || listed->standing != fresh.standing ||
            listed->membership != fresh.membership || listed->empty != fresh.empty ||
            listed->bin.node.pods != fresh.bin.node.pods || listed->bin.closed ||
            listed->lingering.millicores != fresh.lingering.millicores)
            return false;
    }
    return true;
}

void snapshot_update(Autoscaler *autoscaler) {
    MODELS("obtainNodeLists");
    Process *process = &autoscaler->process;
    Snapshot *snapshot = &autoscaler->snapshot;
    simulation_revert(&snapshot->simulation);
    const Store *nodes = lister_view(process, KIND_NODE, EVERY_NAME);
    snapshot->simulation.cache = lister_view(process, KIND_POD, EVERY_NAME);
    mark_overdue(autoscaler);
    FOR_EACH_NAME (name, &snapshot->sets[NODES_CHANGED])
        update_node(autoscaler, name, store_node(nodes, name));
    assert(snapshot->bins.count == nodes->counts[KIND_NODE]);
    check_slowly(lister_is_observed(process) || is_up_to_date(autoscaler, nodes));
    list_waiting_pods(autoscaler);
}
