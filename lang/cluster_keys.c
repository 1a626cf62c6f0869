#include "lang/cluster_keys.h"

#include <math.h>
#include <string.h>

#include "lang/demand.h"
#include "lang/yaml/schema.h"
#include "lang/yaml/syntax.h"

static void read_duration_setting(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member = doc->type == DOC_NULL ? UNSET : read_duration(reader, doc);
}

static void read_count_setting(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member = doc->type == DOC_NULL ? UNSET : read_integer(reader, doc, 0, INT32_MAX);
}

static void read_boolean_setting(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(int64_t *)member = doc->type == DOC_NULL ? UNSET : read_boolean(reader, doc);
}

// The key's `least` is the number of units in 1. The limit keeps a whole cluster's sum in range.
static void read_quantity(Reader *reader, const Doc *doc, const Key *key, void *member) {
    const char *problem = parse_quantity(read_text(reader, doc), key->least, member);
    if (problem != NULL)
        reader_fail(reader, doc->place, "'%s' %s", doc->text, problem);
    else if (*(int64_t *)member > key->most)
        reader_fail(reader, doc->place,
                    "'%s' is more than the limit of 100000 CPUs or 8Ti of memory", doc->text);
}

static void read_object_name(Reader *reader, const Doc *doc, const Key *key, void *member) {
    *(const char **)member = reader_keep(reader, read_object_text(reader, doc));
}

const KeyType key_duration_setting = {read_duration_setting, "\"type\": [\"string\", \"null\"]",
                                      NULL};
const KeyType key_count_setting = {read_count_setting,
                                   "\"type\": [\"integer\", \"string\", \"null\"]", NULL};
const KeyType key_boolean_setting = {read_boolean_setting, "\"type\": [\"boolean\", \"null\"]",
                                     NULL};
static const KeyType key_quantity = {read_quantity, SCHEMA_TEXT, NULL};
static const KeyType key_object_name = {read_object_name, SCHEMA_TEXT, NULL};

static void read_preset(Reader *reader, const Doc *doc, const Key *key, void *member) {
    world_spec_set_production(member, read_choice(reader, doc, key->name, "production|bare") == 0);
}

static const KeyType key_preset = {read_preset, "\"enum\": [\"production\", \"bare\"]", NULL};

typedef enum { UPDATE_ROLLING, UPDATE_RECREATE, UPDATE_IN_PLACE } UpdateType;
typedef enum { ORCHESTRATION_AUTO, ORCHESTRATION_MANUAL } Orchestration;

typedef struct {
    PoolSpec spec;
    UpdateType update;
    Orchestration orchestration;
    const Doc *zones, *zone;
} PoolKeys;

typedef struct {
    WorkloadSpec spec;
    const Doc *pool, *demand;
    int32_t copies;
} WorkloadKeys;

// clang-format off
#define WORLD(name, type, member, ...) KEY(name, type, WorldSpec, member, __VA_ARGS__)
const Key world_keys[] = {
    {"preset", &key_preset, .meaning = "production, the default, turns the last five settings on; bare turns them off."},
    WORLD("apiLatency", key_duration, api_latency, "A request takes effect and returns after this long.", .least = 1, .most = HOUR),
    WORLD("watchLatency", key_duration, watch_latency, "A change reaches each informer this long after it took effect."),
    WORLD("vmCreateTime", key_duration, vm_create_time, "How long CreateMachine blocks."),
    WORLD("nodeJoinTime", key_duration, node_join_time, "The node registers this long after CreateMachine returns."),
    WORLD("vmDeleteTime", key_duration, vm_delete_time, "How long DeleteMachine blocks."),
    WORLD("nodeMonitorGrace", key_duration, node_monitor_grace, "A silent kubelet's node turns Unknown after this long."),
    WORLD("rebootTime", key_duration, reboot_time, "How long a rebooting node's kubelet is silent."),
    WORLD("inPlaceUpdateTime", key_duration, in_place_update_time, "How long a node's agent takes over an in-place update."),
    WORLD("volumeAttachTime", key_duration, volume_attach_time, "How long a volume takes to attach."),
    WORLD("volumeDetachTime", key_duration, volume_detach_time, "How long a volume takes to detach."),
    WORLD("meanNodeLifetime", key_duration, mean_node_lifetime, "Nodes fail at random, each after this long on average."),
    WORLD("cloudControllerManager", key_boolean, cloud_controller_manager, "A not-Ready Node whose VM is gone is deleted."),
    WORLD("leaderElection", key_boolean, leader_election, "A process that cannot renew its lease exits."),
    WORLD("softTaints", key_boolean, soft_taints, "The scheduler avoids PreferNoSchedule nodes."),
    WORLD("laggingBudgetStatus", key_boolean, lagging_budget_status, "A disruption budget's healthy count follows an eviction late."),
    WORLD("massFailureProtection", key_boolean, mass_failure_protection, "Taint evictions slow down when most nodes are unreachable."),
    {0},
};

static const Key resource_keys[] = {
    KEY("cpu", key_quantity, Resources, millicores, "Such as 4 or 500m.", .least = 1000, .most = 100000000),
    KEY("memory", key_quantity, Resources, bytes, "Such as 16Gi.", .least = 1, .most = (int64_t)1 << 43),
    {0},
};

#define POOL(name, type, member, ...) KEY(name, type, PoolKeys, member, __VA_ARGS__)
const Key pool_keys[] = {
    POOL("name", key_object_name, spec.name, "Its machines and nodes are NAME-1, NAME-2 and so on.", .required = true),
    POOL("manager", key_choice, spec.manager, "mcm for a MachineDeployment, mco for a MachineConfigPool.", .words = "mcm|mco"),
    POOL("replicas", key_count, spec.replicas, "How many nodes it starts with.", .required = true, .most = MAX_MACHINES),
    POOL("zones", key_document, zones, "Makes one MachineDeployment for each: NAME-z1, NAME-z2 and so on."),
    POOL("zone", key_document, zone, "The one zone that it is in, under its own name."),
    POOL("strategy", key_choice, update, "How it rolls out.", .words = "RollingUpdate|Recreate|InPlaceUpdate"),
    POOL("orchestration", key_choice, orchestration, "Who selects nodes for an in-place update.", .words = "auto|manual"),
    POOL("maxSurge", key_int_or_percent, spec.max_surge, "A number or a percentage."),
    POOL("maxUnavailable", key_int_or_percent, spec.max_unavailable, "A number or a percentage."),
    POOL("paused", key_boolean, spec.paused, "Its rollouts are paused from the start."),
    POOL("podsPerNode", key_count, spec.node.max_pods, "The most pods that one node takes."),
    POOL("capacity", key_map, spec.node.capacity, "What one node offers to pods.", .keys = resource_keys),
    POOL("min", key_count, spec.min, "The least size to which the autoscaler takes it.", .most = MAX_MACHINES),
    POOL("max", key_count, spec.max, "The greatest; the autoscaler leaves a pool without one alone.", .most = MAX_MACHINES),
    POOL("priority", key_count, spec.priority, "For the priority expander; the highest wins."),
    POOL("quota", key_count, spec.vm_quota, "The most VMs that the cloud grants it."),
    SETTING_KEYS(PoolKeys, spec.config, spec.auto_preserve_max),
    {0},
};

static const Key budget_keys[] = {
    {"minAvailable", &key_int_or_percent, .meaning = "A number or a percentage."},
    {"maxUnavailable", &key_int_or_percent, .meaning = "A number or a percentage."},
    {0},
};

static const KeyType key_demand = {NULL, NULL, schema_append_map};

#define WORKLOAD(name, type, member, ...) KEY(name, type, WorkloadKeys, member, __VA_ARGS__)
const Key workload_keys[] = {
    WORKLOAD("name", key_object_name, spec.name, "Its pods are NAME-1, NAME-2 and so on.", .required = true),
    WORKLOAD("pool", key_document, pool, "It runs only there."),
    WORKLOAD("replicas", key_count, spec.replicas, "How many pods it starts with.", .most = MAX_PODS),
    WORKLOAD("copies", key_count, copies, "Makes so many workloads, each with its own budget: NAME-c1, NAME-c2 and so on.", .least = 1, .most = MAX_WORKLOADS),
    WORKLOAD("demand", key_demand, demand, "How its replicas change over time.", .keys = demand_keys),
    WORKLOAD("daemonSet", key_boolean, spec.pod.daemon_set, "One pod on each node, in place of replicas."),
    WORKLOAD("volume", key_boolean, spec.pod.has_volume, "Each replica has a persistent volume."),
    WORKLOAD("requests", key_map, spec.pod.requests, "What one pod asks for.", .keys = resource_keys),
    WORKLOAD("startupTime", key_duration, spec.pod.startup_time, "From binding until a pod is ready."),
    WORKLOAD("shutdownTime", key_duration, spec.pod.shutdown_time, "How long a pod takes to terminate."),
    WORKLOAD("terminationGracePeriod", key_duration, spec.pod.grace_period, "Cuts that time short."),
    WORKLOAD("pdb", key_map, spec.budget, "Its disruption budget.", .keys = budget_keys),
    {0},
};
// clang-format on

static void read_world(Reader *reader, const Doc *doc, const Key *key, void *member) {
    read_keys(reader, doc, world_keys, &reader->spec->world);
}

IntOrPercent zone_int_or_percent(IntOrPercent amount, int32_t total, size_t zone, size_t zones) {
    if (!amount.percent) {
        amount.value = zone_share(amount.value, zone, zones);
    } else if (total % (int32_t)zones != 0) {
        // In floating point and in this order, since upstream's rounding errors show in the result.
        double weight = 100.0 / ((double)total / (double)zones) * zone_share(total, zone, zones);
        amount.value = (int32_t)ceil(weight * amount.value / 100.0);
    }
    return amount;
}

static PoolSpec share_pool(const PoolSpec *whole, size_t zone, size_t zones) {
    bool scaled = whole->max != UNSET;
    PoolSpec part = *whole;
    part.replicas = zone_share(whole->replicas, zone, zones);
    part.min = zone_share(whole->min, zone, zones);
    part.max = scaled ? zone_share(whole->max, zone, zones) : UNSET;
    part.vm_quota = whole->vm_quota != UNSET ? zone_share(whole->vm_quota, zone, zones) : UNSET;
    part.auto_preserve_max = zone_share(whole->auto_preserve_max, zone, zones);
    part.max_surge =
        zone_int_or_percent(whole->max_surge, scaled ? whole->max : whole->replicas, zone, zones);
    part.max_unavailable = zone_int_or_percent(whole->max_unavailable,
                                               scaled ? whole->min : whole->replicas, zone, zones);
    return part;
}

static void add_pool(Reader *reader, const Doc *doc, const PoolSpec *pool) {
    ClusterSpec *spec = reader->spec;
    if (FIND_ROW(pool->name, spec->pools, spec->pool_count) < spec->pool_count)
        reader_fail(reader, doc->place, "there is a pool named '%s' already", pool->name);
    PoolSpec *added = &spec->pools[spec->pool_count];
    *added = *pool;
    added->zone = spec->zones[pool->node.zone];
    added->node.pool = spec->pool_count;
    spec->pool_count += reader_ok(reader);
}

static void check_pool(Reader *reader, const Doc *doc, const PoolKeys *pool) {
    static const char *const of_both[] = {"name",   "manager",     "replicas", "maxUnavailable",
                                          "paused", "podsPerNode", "capacity", NULL};
    for (guint i = 0; pool->spec.manager == MANAGER_MCO && i < doc->count; i++)
        if (!g_strv_contains(of_both, doc->items[i]->key) &&
            !g_str_has_prefix(doc->items[i]->key, "x-"))
            reader_fail(reader, doc->items[i]->key_place,
                        "'%s' means nothing to a pool with 'manager: mco'; remove it",
                        doc->items[i]->key);
    if (pool->zones != NULL && pool->zone != NULL)
        reader_fail(reader, doc_get(doc, "zone")->key_place, "a pool has either 'zone' or 'zones'");
    if (doc_get(doc, "orchestration") != NULL && pool->update != UPDATE_IN_PLACE)
        reader_fail(reader, doc_get(doc, "orchestration")->key_place,
                    "'orchestration' needs 'strategy: InPlaceUpdate'");
    if (doc_get(doc, "min") != NULL && pool->spec.min > pool->spec.max)
        reader_fail(reader, doc_get(doc, "min")->place,
                    "'min' needs a 'max' that is at least as large");
}

static void read_pool(Reader *reader, const Doc *doc) {
    const Doc *manager = doc_get(doc, "manager");
    PoolKeys pool = {.spec = pool_spec_default(manager != NULL && strcmp(manager->text, "mco") == 0
                                                   ? MANAGER_MCO
                                                   : MANAGER_MCM)};
    read_keys(reader, doc, pool_keys, &pool);
    if (!reader_ok(reader))
        return;
    check_pool(reader, doc, &pool);
    pool.spec.strategy = pool.orchestration == ORCHESTRATION_MANUAL ? STRATEGY_IN_PLACE_MANUAL
                                                                    : (Strategy)pool.update;
    if (pool.update == UPDATE_IN_PLACE && doc_get(doc, "maxSurge") == NULL)
        pool.spec.max_surge.value = 0;
    if (pool.update == UPDATE_IN_PLACE && doc_get(doc, "maxUnavailable") == NULL)
        pool.spec.max_unavailable.value = 1;
    guint zones = doc_length(pool.zones);
    pool.spec.worker = reader->spec->pool_count;
    if (pool.zone != NULL)
        pool.spec.node.zone = read_zone_name(reader, pool.zone);
    if (zones == 0)
        add_pool(reader, doc, &pool.spec);
    for (guint zone = 0; zone < zones; zone++) {
        g_autofree char *name = g_strdup_printf("%s-z%u", pool.spec.name, zone + 1);
        PoolSpec part = share_pool(&pool.spec, zone, zones);
        part.name = reader_keep(reader, name);
        part.node.zone = read_zone_name(reader, doc_item(pool.zones, zone));
        add_pool(reader, doc, &part);
    }
}

static void read_pools(Reader *reader, const Doc *doc, const Key *key, void *member) {
    ClusterSpec *spec = reader->spec;
    size_t count = 0;
    int64_t machines = 0;
    if (!read_is(reader, doc, DOC_LIST))
        return;
    for (guint i = 0; i < doc->count; i++)
        count += GREATER(1, doc_length(doc_get(doc->items[i], "zones")));
    if (count == 0 || count > MAX_POOLS)
        reader_fail(reader, doc->place,
                    "a scenario has from 1 pool to the limit of %d, each zone counted", MAX_POOLS);
    spec->pools = ARENA_ARRAY(reader->arena, PoolSpec, LESSER(count, MAX_POOLS) + 1);
    for (guint i = 0; i < doc->count && reader_ok(reader); i++)
        read_pool(reader, doc->items[i]);
    for (uint32_t i = 0; i < spec->pool_count; i++)
        machines += spec->pools[i].replicas;
    if (machines > MAX_MACHINES)
        reader_fail(reader, doc->place, "the pools have more nodes together than the limit of %d",
                    MAX_MACHINES);
}

static void read_placement(Reader *reader, const Doc *doc, WorkloadSpec *workload) {
    Names pools = doc != NULL ? read_names(reader, doc, KIND_POOL) : (Names){0};
    bool anywhere = pools.count == 0 || names_have_wildcard(pools);
    workload->pool_count = anywhere ? reader->spec->pool_count : (uint32_t)pools.count;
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

static WorkloadKeys read_workload(Reader *reader, const Doc *doc, Case *c) {
    WorkloadKeys keys = {.spec = workload_spec_default(), .demand = doc_get(doc, "demand")};
    WorkloadSpec *workload = &keys.spec;
    read_keys(reader, doc, workload_keys, &keys);
    read_placement(reader, keys.pool, workload);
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

const KeyType key_world = {read_world, NULL, schema_append_map};
const KeyType key_pools = {read_pools, NULL, schema_append_maps};
const KeyType key_workloads = {read_workloads, NULL, schema_append_maps};
