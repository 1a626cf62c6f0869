#include "model/autoscaler/templates.h"

#define STABILIZATION_DELAY MINUTE
enum { DEFAULT_MAX_PODS = 110 };

static const PodShape kube_proxy = {.requests = {.millicores = 100}};

static bool is_settled(Autoscaler *autoscaler, const ListedNode *listed) {
    MODELS("isNodeGoodTemplateCandidate");
    const Node *node = &listed->node;
    if (listed->membership != MEMBER_LISTED || listed->standing != NODE_READY ||
        node->spec.unschedulable)
        return false;
    bool stable = has_lasted(autoscaler, stamp_time(node->status.conditions.ready_since),
                             STABILIZATION_DELAY);
    autoscaler->groups[node->meta.name.owner].template.current &= stable;
    return stable;
}

// NULL if there is none.
static const Node *first_settled(Autoscaler *autoscaler, uint32_t pool, const Series *among,
                                 const Series *except) {
    for (uint32_t number = 0; (number = series_next_outside(among, except, number)) != SERIES_END;
         number++) {
        const ListedNode *listed = snapshot_find(autoscaler, (Name){pool, number});
        if (is_settled(autoscaler, listed))
            return &listed->node;
    }
    return NULL;
}

// Upstream takes any, anew in each pass. Here an unusual one stands for the pool only if there is
// no other, or if a search says so.
static const Node *choose_node(Autoscaler *autoscaler, uint32_t pool) {
    const Snapshot *snapshot = &autoscaler->snapshot;
    const Series *unusual = table_series(&snapshot->sets[NODES_UNUSUAL], pool);
    const Node *usual =
        first_settled(autoscaler, pool, table_series(&snapshot->nodes, pool), unusual);
    const Node *other = first_settled(autoscaler, pool, unusual, &(Series){0});
    if (usual == NULL || other == NULL)
        return usual != NULL ? usual : other;
    autoscaler->groups[pool].template.current = false;
    if (snapshot->waiting_count == 0 ||
        !process_breaks_tie(&autoscaler->process, KIND_NODE, other->meta.name))
        return usual;
    request_pass(autoscaler);
    return other;
}

static NodeInfo copy_node(const Store *cache, const Node *node) {
    MODELS("SanitizedTemplateNodeInfoFromNodeInfo");
    NodeInfo copy = {.shape = node->shape,
                     .name = name_of_owner(node->meta.name),
                     .taints = lasting_taints(node)};
    const NodeLoad *load = store_node_load(cache, node->meta.name);
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(cache, load->pods[i]);
        if (pod->spec.shape->daemon_set && pod->meta.deleted == NO_STAMP)
            node_info_add(&copy, pod->spec.shape, 1);
    }
    return copy;
}

bool update_templates(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    if (autoscaler->snapshot.unknown_ready > 0 && !is_on(process, SWITCH_SKIP_UNKNOWN_NODES))
        return false;
    FOR_EACH_NUMBER (pool, &autoscaler->busy) {
        NodeGroup *group = &autoscaler->groups[pool];
        if (!group->listed || group->template.current)
            continue;
        group->template.current = true;
        const Node *node = choose_node(autoscaler, pool);
        if (node != NULL)
            group->template.copy = copy_node(autoscaler->snapshot.simulation.cache, node);
        else if (group->limits.min <= 0)
            group->template.copy.shape = NULL;
    }
    return true;
}

// A class states no limit on pods. Any node of the worker gives one.
static NodeInfo describe_class(Autoscaler *autoscaler, uint32_t pool) {
    MODELS("GetMachineDeploymentNodeTemplate");
    const ClusterSpec *spec = autoscaler->process.spec;
    Template *template = &autoscaler->groups[pool].template;
    if (template->from_class.shape == NULL) {
        template->class_shape = spec->pools[pool].node;
        template->from_class = template_node_info(spec, pool);
        template->from_class.shape = &template->class_shape;
        node_info_add(&template->from_class, &kube_proxy, 1);
    }
    template->class_shape.max_pods = DEFAULT_MAX_PODS;
    for (uint32_t zone = spec->pools[pool].worker; zone != NAME_ANY;
         zone = autoscaler->groups[zone].next_zone)
        if (table_series(&autoscaler->snapshot.nodes, zone)->count > 0)
            template->class_shape.max_pods = spec->pools[zone].node.max_pods;
    return template->from_class;
}

Bin template_of(Autoscaler *autoscaler, uint32_t pool) {
    const NodeInfo *copy = &autoscaler->groups[pool].template.copy;
    return (Bin){.node = copy->shape != NULL ? *copy : describe_class(autoscaler, pool)};
}

// Gardener's fork allows a difference of half.
static bool are_near(int64_t a, int64_t b) {
    return 2 * LESSER(a, b) >= GREATER(a, b);
}

static bool is_copy(const Autoscaler *autoscaler, uint32_t pool) {
    return autoscaler->groups[pool].template.copy.shape != NULL;
}

bool templates_are_similar(Autoscaler *autoscaler, uint32_t a, uint32_t b) {
    MODELS("IsCloudProviderNodeInfoSimilar");
    if (!is_on(&autoscaler->process, SWITCH_BALANCE_NAMED_NODES) &&
        (is_copy(autoscaler, a) || is_copy(autoscaler, b)))
        return false;
    NodeInfo one = template_of(autoscaler, a).node, other = template_of(autoscaler, b).node;
    Resources has = one.shape->capacity, other_has = other.shape->capacity;
    return one.shape->max_pods == other.shape->max_pods && has.millicores == other_has.millicores &&
           are_near(has.bytes, other_has.bytes) &&
           (has.millicores == 0 || are_near(has.millicores - one.requests.millicores,
                                            other_has.millicores - other.requests.millicores)) &&
           (has.bytes == 0 ||
            are_near(has.bytes - one.requests.bytes, other_has.bytes - other.requests.bytes));
}
