// Whether a pod fits a node: the scheduler's filters, which the autoscaler and the checks use too.
//
// Nodes and their loads may be imagined. Only the functions that take a Store read one.
#ifndef MODEL_OBJECTS_FIT_H
#define MODEL_OBJECTS_FIT_H

#include "model/objects/store.h"

// framework.NodeInfo
typedef struct {
    const NodeShape *shape;
    Name name;
    Taints taints; // with TAINT_UNSCHEDULABLE for a cordon
    Resources requests;
    int32_t pods;
} NodeInfo;

// Where the other pods of a pod's workload are. Only pods with pod_minds_siblings need it.
typedef struct {
    int32_t on_node; // on the node in question, terminating ones too
    Zones zones;     // those with a node that pod_selects
    ZoneCounts by_zone;
} Siblings;

static inline Taints node_taints(const Node *node) {
    return node->spec.taints | (node->spec.unschedulable ? TAINT_BIT(TAINT_UNSCHEDULABLE) : 0);
}

static inline NodeInfo node_info(const Node *node, const NodeLoad *load) {
    return (NodeInfo){node->shape, node->meta.name, node_taints(node), load->requests,
                      (int32_t)load->count};
}

// Counts `pods` more, or fewer if that is negative.
static inline void node_info_add(NodeInfo *node, const PodShape *pod, int32_t pods) {
    node->pods += pods;
    resources_add(&node->requests, pod->requests, pods);
}

// Its pools, node selector and node affinity.
bool pod_selects(const ClusterSpec *spec, const PodShape *pod, const NodeShape *node, Name name);

// Whether its selectors tell nodes of one shape apart.
bool pod_selects_by_name(const PodShape *pod);

// It selects no node outside these pools, as long as none is relabelled.
PoolSpan pod_span(const ClusterSpec *spec, const PodShape *pod);

// It selects no node of the store, and no template, outside these pools. Only for speed.
static inline PoolSpan pod_span_in(const Store *store, uint32_t workload, const PodShape *pod) {
    const WorkloadSpec *spec = &store->spec->workloads[workload];
    return spec->span != NULL && pod == &spec->pod && !store->relabelled
               ? *spec->span
               : (PoolSpan){0, store->spec->pool_count};
}

// The first of its tolerations that matches, or NULL.
const Toleration *pod_toleration(const ClusterSpec *spec, const PodShape *pod, Taint taint,
                                 TaintEffect effect);

// Those of `taints` that it does not tolerate.
Taints pod_untolerated(const ClusterSpec *spec, const PodShape *pod, Taints taints);

// The filters that no other pod moves: selectors, taints, the cordon and its volume's zone.
bool pod_suits(const ClusterSpec *spec, const PodSpec *pod, const NodeInfo *node);

#define UNLIMITED_ROOM ((Resources){INT64_MAX, INT64_MAX})

static inline bool resources_equal(Resources a, Resources b) {
    return a.millicores == b.millicores && a.bytes == b.bytes;
}

static inline bool resources_cover(Resources room, Resources wanted) {
    return room.millicores >= wanted.millicores && room.bytes >= wanted.bytes;
}

static inline Resources resources_max(Resources a, Resources b) {
    return (Resources){GREATER(a.millicores, b.millicores), GREATER(a.bytes, b.bytes)};
}

static inline int64_t left_of(int64_t capacity, int64_t requested) {
    return capacity == 0 ? INT64_MAX : GREATER(capacity - requested, 0);
}

// What pods may still request.
static inline Resources node_room(const NodeInfo *node) {
    Resources capacity = node->shape->capacity;
    return (Resources){left_of(capacity.millicores, node->requests.millicores),
                       left_of(capacity.bytes, node->requests.bytes)};
}

// NodeResourcesFit
static inline bool pod_has_room(const PodShape *pod, const NodeInfo *node) {
    return resources_cover(node_room(node), pod->requests) && node->pods < node->shape->max_pods;
}

// How many more such pods there is room for.
int32_t pod_room(const PodShape *pod, const NodeInfo *node);

static inline bool pod_minds_siblings(const PodShape *pod) {
    return pod->anti_affinity == REQUIRED || pod->zone_spread.strictness == REQUIRED;
}

// The zones in which its spread constraint allows one more (PodTopologySpread).
Zones pod_spread_allows(const PodShape *pod, const Siblings *siblings);

// All of the filters. `siblings` may be NULL unless pod_minds_siblings.
bool pod_fits(const ClusterSpec *spec, const PodSpec *pod, const NodeInfo *node,
              const Siblings *siblings);

// As a store has them, but for `on_node`.
Siblings siblings_in(const Store *store, uint32_t workload, const PodShape *pod);

// How many of a node's pods are the workload's, terminating ones too.
int32_t node_load_count(const NodeLoad *load, uint32_t workload);

// pod_fits, for an unscheduled pod and a node of a store.
bool pod_fits_in(const Store *store, const Pod *pod, const Node *node);

// nodeShouldRunDaemonPod
bool daemon_set_covers(const ClusterSpec *spec, const PodShape *pod, const NodeInfo *node);

// A new node of the pool, with its DaemonSets' pods. Its name has the number 0.
NodeInfo template_node_info(const ClusterSpec *spec, uint32_t pool);

#endif
