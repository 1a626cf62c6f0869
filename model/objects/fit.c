#include "model/objects/fit.h"

#include <string.h>

#include "model/objects/words.h"

// NULL if the node lacks the label.
static const char *label_value(const ClusterSpec *spec, const NodeShape *node, const char *key) {
    return strcmp(key, LABEL_ZONE) == 0 ? spec->zones[node->zone] : node_shape_label(node, key);
}

static bool is_about_name(const Requirement *requirement) {
    return strcmp(requirement->key, LABEL_HOSTNAME) == 0;
}

static bool selects(const ClusterSpec *spec, Selector selector, const NodeShape *node, Name name) {
    for (const Requirement *each = selector.items; selector.count > 0; each++, selector.count--) {
        bool holds = is_about_name(each)
                         ? requirement_holds(each, name_text(spec, KIND_NODE, name).text)
                         : requirement_holds(each, label_value(spec, node, each->key));
        if (!holds)
            return false;
    }
    return true;
}

bool pod_selects(const ClusterSpec *spec, const PodShape *pod, const NodeShape *node, Name name) {
    if ((pod->pools != NULL && !pod->pools[node->pool]) ||
        !selects(spec, pod->node_selector, node, name))
        return false;
    for (size_t i = 0; i < pod->node_affinity_count; i++)
        if (selects(spec, pod->node_affinity[i], node, name))
            return true;
    return pod->node_affinity_count == 0;
}

static bool mentions_name(Selector selector) {
    for (size_t i = 0; i < selector.count; i++)
        if (is_about_name(&selector.items[i]))
            return true;
    return false;
}

bool pod_selects_by_name(const PodShape *pod) {
    for (size_t i = 0; i < pod->node_affinity_count; i++)
        if (mentions_name(pod->node_affinity[i]))
            return true;
    return mentions_name(pod->node_selector);
}

PoolSpan pod_span(const ClusterSpec *spec, const PodShape *pod) {
    PoolSpan span = {0, 0};
    bool by_name = pod_selects_by_name(pod);
    for (uint32_t pool = 0; pool < spec->pool_count; pool++)
        if (by_name || spec->pools[pool].shape_count > 0 ||
            pod_selects(spec, pod, &spec->pools[pool].node, (Name){pool, 0}))
            span = (PoolSpan){span.end == 0 ? pool : span.first, pool + 1};
    return span;
}

// Toleration.ToleratesTaint
const Toleration *pod_toleration(const ClusterSpec *spec, const PodShape *pod, Taint taint,
                                 TaintEffect effect) {
    const char *value = spec->taint_values[taint] != NULL ? spec->taint_values[taint] : "";
    for (size_t i = 0; i < pod->toleration_count; i++) {
        const Toleration *toleration = &pod->tolerations[i];
        if ((toleration->effect == EFFECT_ANY || toleration->effect == effect) &&
            (toleration->key == NULL || strcmp(toleration->key, spec->taint_keys[taint]) == 0) &&
            (toleration->value == NULL || strcmp(toleration->value, value) == 0))
            return toleration;
    }
    return NULL;
}

Taints pod_untolerated(const ClusterSpec *spec, const PodShape *pod, Taints taints) {
    for (Taints rest = pod->toleration_count > 0 ? taints : 0; rest != 0; rest &= rest - 1) {
        Taint taint = first_taint(rest);
        if (pod_toleration(spec, pod, taint, taint_effect(spec, taint)) != NULL)
            taints &= ~TAINT_BIT(taint);
    }
    return taints;
}

bool pod_suits(const ClusterSpec *spec, const PodSpec *pod, const NodeInfo *node) {
    return (pod->volume_zone == NO_ZONE || pod->volume_zone == node->shape->zone) &&
           pod_untolerated(spec, pod->shape, node->taints & ~spec->soft_taints) == 0 &&
           pod_selects(spec, pod->shape, node->shape, node->name);
}

static int64_t limit_room(int64_t room, int64_t capacity, int64_t used, int64_t request) {
    if (capacity == 0 || request == 0)
        return room;
    return used + request > capacity ? 0 : LESSER(room, (capacity - used) / request);
}

int32_t pod_room(const PodShape *pod, const NodeInfo *node) {
    Resources capacity = node->shape->capacity;
    int64_t room = GREATER(node->shape->max_pods - node->pods, 0);
    room =
        limit_room(room, capacity.millicores, node->requests.millicores, pod->requests.millicores);
    return (int32_t)limit_room(room, capacity.bytes, node->requests.bytes, pod->requests.bytes);
}

Zones pod_spread_allows(const PodShape *pod, const Siblings *siblings) {
    if (pod->zone_spread.strictness != REQUIRED)
        return ~(Zones)0;
    Zones zones = siblings->zones & ~ZONE_BIT(NO_ZONE);
    const int32_t *pods = siblings->by_zone.pods;
    int32_t least = __builtin_popcount(zones) < pod->zone_spread.min_domains ? 0 : INT32_MAX;
    for (Zones rest = zones; rest != 0; rest &= rest - 1)
        least = LESSER(least, pods[__builtin_ctz(rest)]);
    Zones allowed = ~ZONE_BIT(NO_ZONE);
    for (Zones rest = zones; rest != 0; rest &= rest - 1)
        if (pods[__builtin_ctz(rest)] + 1 - least > pod->zone_spread.max_skew)
            allowed &= ~ZONE_BIT(__builtin_ctz(rest));
    return allowed;
}

bool pod_fits(const ClusterSpec *spec, const PodSpec *pod, const NodeInfo *node,
              const Siblings *siblings) {
    const PodShape *shape = pod->shape;
    return pod_has_room(shape, node) && (shape->anti_affinity != REQUIRED || !siblings->on_node) &&
           (pod_spread_allows(shape, siblings) & ZONE_BIT(node->shape->zone)) != 0 &&
           pod_suits(spec, pod, node);
}

Siblings siblings_in(const Store *store, uint32_t workload, const PodShape *pod) {
    Siblings siblings = {.by_zone = *store_zone_counts(store, workload)};
    if (pod->zone_spread.strictness != REQUIRED)
        return siblings;
    PoolSpan span = pod_span_in(store, workload, pod);
    for (uint32_t pool = span.first; pool < span.end && siblings.zones != store->zones; pool++)
        for (const ShapeCount *each = store_shapes(store, pool); each != NULL; each = each->next)
            if (each->nodes > 0 && (siblings.zones & ZONE_BIT(each->shape->zone)) == 0 &&
                pod_selects(store->spec, pod, each->shape, (Name){pool, 0}))
                siblings.zones |= ZONE_BIT(each->shape->zone);
    return siblings;
}

int32_t node_load_count(const NodeLoad *load, uint32_t workload) {
    int32_t count = 0;
    for (uint32_t i = 0; i < load->count; i++)
        count += load->pods[i].owner == workload;
    return count;
}

bool pod_fits_in(const Store *store, const Pod *pod, const Node *node) {
    const NodeLoad *load = store_node_load(store, node->meta.name);
    NodeInfo info = node_info(node, load);
    if (!pod_minds_siblings(pod->spec.shape))
        return pod_fits(store->spec, &pod->spec, &info, NULL);
    Siblings siblings = siblings_in(store, pod->meta.name.owner, pod->spec.shape);
    siblings.on_node = node_load_count(load, pod->meta.name.owner);
    return pod_fits(store->spec, &pod->spec, &info, &siblings);
}

// The model's own taints come and go, and are taken to be tolerated.
bool daemon_set_covers(const ClusterSpec *spec, const PodShape *pod, const NodeInfo *node) {
    Taints lasting = node->taints & ~spec->soft_taints & ~(TAINT_BIT(TAINT_FIRST_CUSTOM) - 1);
    return pod_selects(spec, pod, node->shape, node->name) &&
           (pod->toleration_count == 0 || pod_untolerated(spec, pod, lasting) == 0);
}

NodeInfo template_node_info(const ClusterSpec *spec, uint32_t pool) {
    Node node = node_new(spec, (Name){pool, 0});
    NodeInfo info = node_info(&node, &(NodeLoad){0});
    for (uint32_t workload = 0; workload < spec->workload_count; workload++) {
        const PodShape *pod = &spec->workloads[workload].pod;
        if (pod->daemon_set && daemon_set_covers(spec, pod, &info))
            node_info_add(&info, pod, 1);
    }
    return info;
}
