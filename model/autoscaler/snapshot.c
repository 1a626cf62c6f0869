#include "model/autoscaler/snapshot.h"

#include "model/autoscaler/provider.h"

#define MAX_NODE_STARTUP_TIME (15 * MINUTE)
#define LONG_TERMINATING_EXTRA (30 * SECOND)

bool is_usable(const Node *node) {
    ConditionTypes faults =
        CONDITION_BIT(CONDITION_DISK_PRESSURE) | CONDITION_BIT(CONDITION_NETWORK_UNAVAILABLE);
    return node_is_ready(node) && (node->status.conditions.true_types & faults) == 0;
}

bool is_listed_ready(const Node *node) {
    return is_usable(node) && !node->spec.unschedulable &&
           !node_has_taint(node, TAINT_CRITICAL_COMPONENTS);
}

// Upstream adds the grace period to a deletionTimestamp that includes it already.
Time pod_written_off_at(const ClusterSpec *spec, const Pod *pod) {
    if (pod->meta.deleted == NO_STAMP)
        return FOREVER;
    return stamp_time(pod->meta.deleted) + 2 * spec->workloads[pod->meta.name.owner].grace_period +
           LONG_TERMINATING_EXTRA;
}

// updateReadinessStats. A node that waits for Gardener's critical components is still starting.
static NodeStanding standing_of(Autoscaler *autoscaler, const Node *node) {
    if (node_has_taint(node, TAINT_TO_BE_DELETED))
        return NODE_DELETED;
    if (is_usable(node) && !node_has_taint(node, TAINT_CRITICAL_COMPONENTS))
        return NODE_READY;
    return is_due(autoscaler, stamp_time(node->meta.created) + MAX_NODE_STARTUP_TIME)
               ? NODE_UNREADY
               : NODE_NOT_STARTED;
}

static void list_nodes(Autoscaler *autoscaler, Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    const Store *cache = lister_view(process, KIND_NODE, EVERY_NAME);
    snapshot->nodes = SCRATCH_ARRAY(process->sim, ListedNode, cache->counts[KIND_NODE]);
    snapshot->bins.items = SCRATCH_ARRAY(process->sim, Bin, cache->counts[KIND_NODE]);
    FOR_EACH_OBJECT (Node, node, cache) {
        Name name = node->meta.name;
        const NodeLoad *load = store_node_load(cache, name);
        Membership membership = provider_membership(autoscaler, name);
        snapshot->ready_count += is_listed_ready(node);
        snapshot->unknown |= membership == MEMBER_UNKNOWN;
        snapshot->unknown_ready |= membership == MEMBER_UNKNOWN && is_listed_ready(node);
        snapshot->nodes[snapshot->node_count++] =
            (ListedNode){.node = *node,
                         .standing = standing_of(autoscaler, node),
                         .empty = load->workload_pods == 0,
                         .managed = membership == MEMBER_LISTED,
                         .deleting = table_has(&autoscaler->deletions, name)};
        snapshot->bins.items[snapshot->bins.count++] =
            (Bin){.pool = name.owner,
                  .max_pods = process->spec->pools[name.owner].pods_per_node,
                  .pods = (int32_t)load->count,
                  .requests = load->requests,
                  .open = node_is_open(process->spec, node)};
    }
}

// NULL if the node is not listed.
static ListedNode *snapshot_find(const Snapshot *snapshot, Name name) {
    for (size_t low = 0, high = snapshot->node_count; low < high;) {
        size_t middle = (low + high) / 2;
        ListedNode *listed = &snapshot->nodes[middle];
        if (name_equal(listed->node.meta.name, name))
            return listed;
        if (name_before(listed->node.meta.name, name))
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static void write_off_lingering_pods(Autoscaler *autoscaler, const Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    const Store *cache = lister_view(process, KIND_POD, EVERY_NAME);
    FOR_EACH_NAME (name, &autoscaler->terminating) {
        const Pod *pod = store_pod(cache, name);
        if (!is_due(autoscaler, pod_written_off_at(process->spec, pod)))
            continue;
        ListedNode *listed = snapshot_find(snapshot, pod->spec.node);
        if (listed == NULL)
            continue;
        listed->lingering.millicores += process->spec->workloads[name.owner].requests.millicores;
        listed->lingering.bytes += process->spec->workloads[name.owner].requests.bytes;
    }
}

static void add_waiting(const Process *process, Snapshot *snapshot, const Pod *pod) {
    Name name = pod->meta.name;
    bool evicted = pod->meta.deleted != NO_STAMP && is_on(process, SWITCH_IGNORE_EVICTED_PODS);
    if (!evicted && !is_daemon_set_pod(process->spec, name))
        snapshot->waiting[snapshot->waiting_count++] =
            (SimulatedPod){.workload = name.owner, .created = pod->meta.created};
}

// UnschedulablePods and currentlyDrainedPods
static void list_waiting_pods(Autoscaler *autoscaler, Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    const Store *cache = lister_view(process, KIND_POD, EVERY_NAME);
    size_t most = 0;
    for (uint32_t workload = 0; workload < process->spec->workload_count; workload++)
        most += table_series(&autoscaler->pending, workload)->count;
    FOR_EACH_NAME (node, &autoscaler->deletions)
        most += store_node_load(cache, node)->count;
    snapshot->waiting = SCRATCH_ARRAY(process->sim, SimulatedPod, most);

    FOR_EACH_NAME (pod, &autoscaler->pending)
        add_waiting(process, snapshot, store_pod(cache, pod));
    const Deletion *deletion = NULL;
    FOR_EACH_ENTRY (node, deletion, &autoscaler->deletions) {
        const NodeLoad *load = store_node_load(cache, node);
        for (uint32_t i = 0; deletion->drain && i < load->count; i++)
            add_waiting(process, snapshot, store_pod(cache, load->pods[i]));
    }
}

Snapshot snapshot_take(Autoscaler *autoscaler) {
    Snapshot snapshot = {.bins = {.spec = autoscaler->process.spec}};
    list_nodes(autoscaler, &snapshot);
    write_off_lingering_pods(autoscaler, &snapshot);
    list_waiting_pods(autoscaler, &snapshot);
    return snapshot;
}
