#include "model/autoscaler/templates.h"

#include "model/autoscaler/provider.h"

#define STABILIZATION_DELAY MINUTE
enum { KUBE_PROXY_MILLICORES = 100, DEFAULT_MAX_PODS = 110 };

// isNodeGoodTemplateCandidate
static bool is_settled(Autoscaler *autoscaler, const ListedNode *listed) {
    return listed->managed && listed->standing == NODE_READY && !listed->node.spec.unschedulable &&
           has_lasted(autoscaler, stamp_time(listed->node.status.conditions.ready_since),
                      STABILIZATION_DELAY);
}

// SanitizedTemplateNodeInfoFromNodeInfo. A user's taint stays, and so stands for the whole pool.
static Template copy_node(Process *process, const Node *node) {
    const ClusterSpec *spec = process->spec;
    Name name = node->meta.name;
    Node copy = *node;
    node_set_taint(&copy, TAINT_UNREACHABLE, false);
    Bin bin = {.pool = name.owner,
               .max_pods = spec->pools[name.owner].pods_per_node,
               .open = node_is_open(spec, &copy)};
    const Store *cache = lister_view(process, KIND_POD, EVERY_NAME);
    const NodeLoad *load = store_node_load(cache, name);
    for (uint32_t i = 0; i < load->count; i++)
        if (is_daemon_set_pod(spec, load->pods[i]) &&
            store_pod(cache, load->pods[i])->meta.deleted == NO_STAMP)
            bin_load(spec, &bin, load->pods[i].owner, 1);
    return (Template){bin, .from_node = true};
}

static bool same_worker(const ClusterSpec *spec, uint32_t a, uint32_t b) {
    return a == b ||
           (spec->pools[a].zone != NULL && spec->pools[b].zone != NULL &&
            strncmp(spec->pools[a].name, spec->pools[b].name,
                    (size_t)(strrchr(spec->pools[a].name, '-') - spec->pools[a].name) + 2) == 0);
}

// TemplateNodeInfo and GetMachineDeploymentNodeTemplate
static Template describe_class(Process *process, uint32_t pool) {
    const ClusterSpec *spec = process->spec;
    Bin bin = {.pool = pool,
               .max_pods = DEFAULT_MAX_PODS,
               .pods = 1,
               .requests = {.millicores = KUBE_PROXY_MILLICORES},
               .open = true};
    const Store *cache = lister_view(process, KIND_NODE, EVERY_NAME);
    for (uint32_t zone = 0; zone < spec->pool_count; zone++)
        if (same_worker(spec, pool, zone) && store_owned(cache, KIND_NODE, zone)->count > 0)
            bin.max_pods = spec->pools[pool].pods_per_node;
    for (uint32_t workload = 0; workload < spec->workload_count; workload++)
        if (spec->workloads[workload].daemon_set &&
            workload_may_run_in(&spec->workloads[workload], pool))
            bin_load(spec, &bin, workload, 1);
    return (Template){bin, .from_node = false};
}

bool update_templates(Autoscaler *autoscaler, const Snapshot *snapshot) {
    Process *process = &autoscaler->process;
    if (snapshot->unknown_ready && !is_on(process, SWITCH_SKIP_UNKNOWN_NODES))
        return false;
    size_t next = 0;
    for (uint32_t pool = 0; pool < process->spec->pool_count; pool++) {
        NodeGroup *group = &autoscaler->groups[pool];
        const Node *settled = NULL;
        for (; next < snapshot->node_count && snapshot->bins.items[next].pool == pool; next++)
            if (settled == NULL && is_settled(autoscaler, &snapshot->nodes[next]))
                settled = &snapshot->nodes[next].node;
        if (settled != NULL)
            group->template = copy_node(process, settled);
        else if (group->listed &&
                 (!group->template.from_node || process->spec->pools[pool].min == 0))
            group->template = describe_class(process, pool);
    }
    return true;
}

// Gardener's fork lets free resources differ by half.
static bool leaves_alike(int64_t capacity, int64_t a, int64_t b) {
    return capacity == 0 || 2 * (capacity - GREATER(a, b)) >= capacity - LESSER(a, b);
}

bool templates_are_similar(const Autoscaler *autoscaler, uint32_t a, uint32_t b) {
    const Process *process = &autoscaler->process;
    const Template *one = &autoscaler->groups[a].template, *other = &autoscaler->groups[b].template;
    Resources capacity = process->spec->pools[a].capacity;
    return same_worker(process->spec, a, b) && one->bin.max_pods == other->bin.max_pods &&
           (is_on(process, SWITCH_BALANCE_NAMED_NODES) || (!one->from_node && !other->from_node)) &&
           leaves_alike(capacity.millicores, one->bin.requests.millicores,
                        other->bin.requests.millicores) &&
           leaves_alike(capacity.bytes, one->bin.requests.bytes, other->bin.requests.bytes);
}
