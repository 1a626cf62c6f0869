// Reads `workloads`.
#include <string.h>

#include "lang/cluster_keys.h"
#include "lang/demand.h"
#include "lang/placement_keys.h"
#include "lang/yaml/schema.h"
#include "model/objects/fit.h"
#include "model/objects/words.h"

// A real pod that takes 20 s is gone a little later, and so misses a drain's poll.
#define MEASURED_SHUTDOWN_TIME (20300 * MILLISECOND)

typedef enum { AS_DEPLOYMENT, AS_STATEFUL_SET, AS_DAEMON_SET } Controller;
typedef enum { POLICY_IF_HEALTHY, POLICY_ALWAYS_ALLOW } UnhealthyPolicy;
typedef enum { PREEMPT_LOWER, PREEMPT_NEVER } PreemptionPolicy;

typedef struct {
    IntOrPercent amount;
    UnhealthyPolicy unhealthy;
} BudgetKeys;

typedef struct {
    WorkloadSpec spec;
    Controller controller;
    BudgetKeys budget;
    PreemptionPolicy preemption;
    const Doc *pool, *demand, *placement, *volume_zones, *labels;
    int32_t copies;
} WorkloadKeys;

static void read_safe_to_evict(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(SafeToEvict *)member = read_boolean(reader, doc) ? SAFE_TO_EVICT_TRUE : SAFE_TO_EVICT_FALSE;
}

static const KeyType key_safe_to_evict = {read_safe_to_evict, SCHEMA_TEXT, NULL};
static const KeyType key_demand = {NULL, NULL, schema_append_map};

// clang-format off
static const Key budget_keys[] = {
    KEY("minAvailable", key_int_or_percent, BudgetKeys, amount, "A number or a percentage."),
    KEY("maxUnavailable", key_int_or_percent, BudgetKeys, amount, "A number or a percentage."),
    KEY("unhealthyPodEvictionPolicy", key_choice, BudgetKeys, unhealthy, "Whether it protects pods that are not ready.", .words = "IfHealthyBudget|AlwaysAllow"),
    {0},
};

static const Key annotation_keys[] = {
    {"cluster-autoscaler.kubernetes.io/safe-to-evict", &key_safe_to_evict, .meaning = "With false, the autoscaler keeps its node."},
    {"safe-to-evict", &key_safe_to_evict, .meaning = "The same."},
    {0},
};

#define WORKLOAD(name, type, member, ...) KEY(name, type, WorkloadKeys, member, __VA_ARGS__)
const Key workload_keys[] = {
    WORKLOAD("name", key_object_name, spec.name, "Its pods are NAME-1, NAME-2 and so on.", .required = true),
    WORKLOAD("pool", key_document, pool, "It runs only there."),
    WORKLOAD("replicas", key_count, spec.replicas, "How many pods it starts with.", .most = MAX_PODS),
    WORKLOAD("copies", key_count, copies, "Makes so many workloads, each with its own budget: NAME-c1, NAME-c2 and so on.", .least = 1, .most = MAX_WORKLOADS),
    WORKLOAD("demand", key_demand, demand, "How its replicas change over time.", .keys = demand_keys),
    WORKLOAD("kind", key_choice, controller, "Its controller. In the production world, a volume makes StatefulSet the default.", .words = "Deployment|StatefulSet|DaemonSet"),
    WORKLOAD("daemonSet", key_boolean, spec.pod.daemon_set, "One pod on each node, in place of replicas."),
    WORKLOAD("volume", key_boolean, spec.pod.has_volume, "Each replica has a persistent volume."),
    WORKLOAD("requests", key_map, spec.pod.requests, "What one pod asks for, such as {cpu: 500m, memory: 1Gi}.", .keys = resource_keys),
    WORKLOAD("startupTime", key_time_range, spec.pod.startup_time, "From binding until a pod is ready; 10s by default."),
    WORKLOAD("readinessTime", key_duration, spec.pod.readiness_time, "The last part of that time, in which it is Running and no longer Pending; 0s by default."),
    WORKLOAD("unready", key_int_or_percent, spec.unready, "So many of its pods run, but never get ready."),
    WORKLOAD("shutdownTime", key_time_range, spec.pod.shutdown_time, "How long a pod takes to terminate; 20.3s by default, 20s if bare."),
    WORKLOAD("terminationGracePeriod", key_duration, spec.pod.grace_period, "Cuts that time short; 30s by default."),
    WORKLOAD("pdb", key_map, budget, "Its disruption budget, such as {maxUnavailable: 1}.", .keys = budget_keys),
    WORKLOAD("placement", key_document, placement, "Where its first pods are, such as {worker-1: 2}; the rest are scheduled."),
    WORKLOAD("volumeZones", key_document, volume_zones, "The zones of its first volumes; others stay in the zone of their first pod."),
    WORKLOAD("nodeSelector", key_node_selector, spec.pod.node_selector, "Labels that its nodes must have."),
    WORKLOAD("affinity", key_affinity, spec.pod, "Required node affinity, and anti-affinity by host among its own pods.", .keys = affinity_keys),
    WORKLOAD("tolerations", key_tolerations, spec.pod, "As in a pod's spec.", .keys = toleration_keys),
    WORKLOAD("topologySpreadConstraints", key_spreads, spec.pod, "As in a pod's spec, among its own pods.", .keys = spread_keys),
    WORKLOAD("labels", key_document, labels, "Its pods' labels, which a labelSelector must match; {app: NAME} by default."),
    WORKLOAD("priority", key_count, spec.pod.priority, "Higher pods are scheduled first, and preempt lower ones; 0 by default.", .least = INT32_MIN, .most = INT32_MAX),
    WORKLOAD("preemptionPolicy", key_choice, preemption, "Whether its pods preempt.", .words = "PreemptLowerPriority|Never"),
    WORKLOAD("annotations", key_map, spec.pod.safe_to_evict, "Its pods' annotations, such as {safe-to-evict: false}.", .keys = annotation_keys),
    {0},
};
// clang-format on

static void read_own_pools(Reader *reader, const Doc *doc, WorkloadSpec *workload) {
    Names pools = doc != NULL ? read_names(reader, doc, KIND_POOL) : (Names){0};
    bool anywhere = pools.count == 0 || names_have_wildcard(pools);
    if (anywhere)
        return;
    bool *allowed = ARENA_ARRAY(reader->arena, bool, reader->spec->pool_count);
    for (size_t i = 0; i < pools.count && reader_ok(reader); i++)
        allowed[pools.items[i].owner] = true;
    workload->pod.pools = allowed;
}

static void read_budget(Reader *reader, const Doc *doc, WorkloadSpec *workload) {
    bool has_minimum = doc_get(doc, "minAvailable") != NULL;
    if (doc == NULL || doc->type == DOC_NULL)
        return;
    if (has_minimum == (doc_get(doc, "maxUnavailable") != NULL))
        reader_fail(reader, doc->place, "a pdb has either 'minAvailable' or 'maxUnavailable'");
    workload->budget_type = has_minimum ? BUDGET_MIN_AVAILABLE : BUDGET_MAX_UNAVAILABLE;
}

static void read_placement(Reader *reader, const Doc *doc, WorkloadKeys *keys) {
    if (doc == NULL || !read_is_map(reader, doc))
        return;
    Placement *items = ARENA_ARRAY(reader->arena, Placement, doc->count + 1);
    int64_t placed = 0;
    for (guint i = 0; i < doc->count && reader_ok(reader); i++) {
        Doc node = doc_key(doc->items[i]);
        items[i].node = read_name(reader, &node, KIND_NODE);
        items[i].pods = (int32_t)read_integer(reader, doc->items[i], 0, MAX_PODS);
        placed += items[i].pods;
        const PoolSpec *pool = &reader->spec->pools[items[i].node.owner];
        if (reader_ok(reader) && (pool->absent || (int32_t)items[i].node.number > pool->replicas))
            reader_fail(reader, node.place, "'%s' is none of the nodes at the start", node.text);
    }
    if (placed > keys->spec.replicas)
        reader_fail(reader, doc->place, "this places more pods than the workload has 'replicas'");
    keys->spec.placements = items;
    keys->spec.placement_count = doc->count;
}

static void read_volume_zones(Reader *reader, const Doc *doc, WorkloadSpec *workload) {
    if (doc == NULL)
        return;
    if (!workload->pod.has_volume)
        reader_fail(reader, doc->key_place, "'volumeZones' needs 'volume: true'");
    Zone *zones = ARENA_ARRAY(reader->arena, Zone, doc_length(doc) + 1);
    for (guint i = 0; i < doc_length(doc) && reader_ok(reader); i++)
        zones[i] = read_known_zone(reader, doc_item(doc, i));
    workload->volume_zones = zones;
    workload->volume_zone_count = doc_length(doc);
}

static void read_controller(Reader *reader, const Doc *doc, WorkloadKeys *keys) {
    PodShape *pod = &keys->spec.pod;
    const Doc *kind = doc_get(doc, "kind");
    if (kind == NULL) {
        keys->spec.stateful = pod->has_volume && reader->spec->world.production;
        return;
    }
    if (doc_get(doc, "daemonSet") != NULL)
        reader_fail(reader, kind->key_place, "a workload has either 'kind' or 'daemonSet'");
    pod->daemon_set = keys->controller == AS_DAEMON_SET;
    keys->spec.stateful = keys->controller == AS_STATEFUL_SET;
}

static WorkloadKeys read_workload(Reader *reader, const Doc *doc, Case *c) {
    WorkloadKeys keys = {.spec = workload_spec_default(), .demand = doc_get(doc, "demand")};
    WorkloadSpec *workload = &keys.spec;
    if (reader->spec->world.production)
        workload->pod.shutdown_time = MEASURED_SHUTDOWN_TIME;
    read_keys(reader, doc, workload_keys, &keys);
    read_controller(reader, doc, &keys);
    read_own_pools(reader, keys.pool, workload);
    read_volume_zones(reader, keys.volume_zones, workload);
    check_label_selectors(reader, doc);
    workload->budget = keys.budget.amount;
    workload->always_allow = keys.budget.unhealthy == POLICY_ALWAYS_ALLOW;
    workload->pod.never_preempts = keys.preemption == PREEMPT_NEVER;
    read_budget(reader, doc_get(doc, "pdb"), workload);
    bool sized = doc_get(doc, "replicas") != NULL;
    if (workload->pod.daemon_set && (sized || keys.demand != NULL || workload->pod.has_volume))
        reader_fail(
            reader, doc->place,
            "a DaemonSet has one pod on each node, and no 'replicas', 'demand' or 'volume'");
    if (!workload->pod.daemon_set && !sized && keys.demand == NULL)
        reader_fail(
            reader, doc->place,
            "'replicas' is missing here; a workload needs that, 'demand' or 'daemonSet: true'");
    if (keys.demand != NULL && keys.copies > 0)
        reader_fail(reader, doc->place, "a workload with a 'demand' has no 'copies'");
    if (keys.demand != NULL && reader_ok(reader)) {
        Demand *demand = read_demand(reader, keys.demand);
        demand->workload = reader->spec->workload_count;
        demand->next = c->demands;
        c->demands = demand;
        if (!sized && demand->count > 0)
            workload->replicas = demand->points[0].replicas;
    }
    read_placement(reader, keys.placement, &keys);
    if (reader_ok(reader)) {
        PoolSpan *span = ARENA_NEW(reader->arena, PoolSpan);
        *span = pod_span(reader->spec, &workload->pod);
        workload->span = span;
    }
    return keys;
}

static void add_workload(Reader *reader, const Doc *doc, WorkloadSpec workload, GArray *all,
                         GHashTable *names) {
    if (all->len == MAX_WORKLOADS)
        reader_fail(reader, doc->place,
                    "there are more workloads than the limit of %d, each copy counted",
                    MAX_WORKLOADS);
    else if (!g_hash_table_add(names, (char *)workload.name))
        reader_fail(reader, doc->place, "there is a workload named '%s' already", workload.name);
    g_array_append_val(all, workload);
    reader->spec->workload_count = all->len;
}

static void read_workloads(Reader *reader, const Doc *doc, const Key *key, void *member) {
    ClusterSpec *spec = reader->spec;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(WorkloadSpec));
    int64_t pods = 0, nodes = 0;
    if (!read_is_list(reader, doc, MAX_WORKLOADS))
        return;
    for (uint32_t i = 0; i < spec->pool_count; i++)
        nodes += spec->pools[i].replicas;
    for (guint i = 0; i < doc->count && reader_ok(reader); i++) {
        WorkloadKeys keys = read_workload(reader, doc->items[i], member);
        for (int32_t copy = 0; copy < GREATER(1, keys.copies) && reader_ok(reader); copy++) {
            WorkloadSpec workload = keys.spec;
            g_autofree char *name = g_strdup_printf("%s-c%d", workload.name, copy + 1);
            workload.name = keys.copies > 0 ? reader_keep(reader, name) : workload.name;
            add_workload(reader, doc->items[i], workload, all, names);
            pods += workload.pod.daemon_set ? nodes : workload.replicas;
        }
    }
    spec->workloads = ARENA_ARRAY(reader->arena, WorkloadSpec, all->len + 1);
    for (guint i = 0; i < all->len; i++)
        spec->workloads[i] = g_array_index(all, WorkloadSpec, i);
    if (pods > MAX_PODS)
        reader_fail(reader, doc->place,
                    "the workloads have more pods together than the limit of %d", MAX_PODS);
}

const KeyType key_workloads = {read_workloads, NULL, schema_append_maps};
