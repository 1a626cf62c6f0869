// Reads `pools`.
#include <math.h>
#include <string.h>

#include "lang/cluster_keys.h"
#include "lang/placement_keys.h"
#include "lang/yaml/schema.h"
#include "lang/yaml/syntax.h"
#include "model/objects/words.h"

typedef enum { UPDATE_ROLLING, UPDATE_RECREATE, UPDATE_IN_PLACE } UpdateType;
typedef enum { ORCHESTRATION_AUTO, ORCHESTRATION_MANUAL } Orchestration;

typedef struct {
    PoolSpec spec;
    UpdateType update;
    Orchestration orchestration;
    const Doc *zones, *zone, *labels, *machines, *sets;
} PoolKeys;

typedef struct {
    const char *name, *node;
    const Doc *zone, *labels;
    NodeShape shape;
} MachineKeys;

static void read_fraction(Reader *reader, const Doc *doc, const Key *key, void *member) {
    enum { MILLION = 1000000 };
    if (parse_quantity(read_text(reader, doc), MILLION, member) != NULL ||
        *(int64_t *)member > MILLION)
        reader_fail(reader, doc->place, "%s must be from 0 to 1, but here is '%s'", key->name,
                    doc->text);
}

static const KeyType key_fraction = {read_fraction, SCHEMA_TEXT, NULL};

// clang-format off
static const Key autoscaling_keys[] = {
    KEY("scaleDownUtilizationThreshold", key_fraction, PoolAutoscaling, utilization_threshold, "In place of scale-down-utilization-threshold."),
    KEY("scaleDownUnneededTime", key_duration, PoolAutoscaling, unneeded_time, "In place of scale-down-unneeded-time."),
    KEY("scaleDownUnreadyTime", key_duration, PoolAutoscaling, unready_time, "In place of scale-down-unready-time."),
    KEY("maxNodeProvisionTime", key_duration, PoolAutoscaling, max_node_provision_time, "In place of max-node-provision-time."),
    {0},
};

static const Key machine_keys[] = {
    KEY("name", key_object_name, MachineKeys, name, "Of the machine."),
    KEY("node", key_object_name, MachineKeys, node, "Of its node, if that differs."),
    KEY("zone", key_document, MachineKeys, zone, "In place of the pool's."),
    KEY("labels", key_document, MachineKeys, labels, "Laid over the pool's."),
    KEY("podsPerNode", key_count, MachineKeys, shape.max_pods, "In place of the pool's."),
    KEY("capacity", key_map, MachineKeys, shape.capacity, "In place of the pool's.", .keys = resource_keys),
    {0},
};

#define POOL(name, type, member, ...) KEY(name, type, PoolKeys, member, __VA_ARGS__)
const Key pool_keys[] = {
    POOL("name", key_object_name, spec.name, "Its machines and nodes are NAME-1, NAME-2 and so on.", .required = true),
    POOL("manager", key_choice, spec.manager, "mcm for a MachineDeployment, mco for a MachineConfigPool; mcm by default.", .words = "mcm|mco"),
    POOL("replicas", key_count, spec.replicas, "How many nodes it starts with.", .required = true, .most = MAX_MACHINES),
    POOL("zones", key_document, zones, "Makes one MachineDeployment for each: NAME-z1, NAME-z2 and so on. An mco pool's nodes take them in turn."),
    POOL("zone", key_document, zone, "The one zone that it is in, under its own name."),
    POOL("machines", key_document, machines, "Real names for NAME-1, NAME-2 and so on. Each may be a map of name, node, zone, labels, capacity and podsPerNode."),
    POOL("sets", key_document, sets, "Real names for NAME-r1, NAME-r2 and so on."),
    POOL("absent", key_boolean, spec.absent, "It does not exist until an add-pool step."),
    POOL("labels", key_document, labels, "Its nodes' labels, such as {disk: ssd}."),
    POOL("taints", key_taints, spec.taints, "Its nodes' taints, such as [{key: gpu, value: a100, effect: NoSchedule}].", .keys = taint_keys),
    POOL("strategy", key_choice, update, "How it rolls out; RollingUpdate by default.", .words = "RollingUpdate|Recreate|InPlaceUpdate"),
    POOL("orchestration", key_choice, orchestration, "Who selects nodes for an in-place update; auto by default.", .words = "auto|manual"),
    POOL("maxSurge", key_int_or_percent, spec.max_surge, "A number or a percentage; 1 by default, 0 in place."),
    POOL("maxUnavailable", key_int_or_percent, spec.max_unavailable, "A number or a percentage; 0 by default, 1 in place or under mco."),
    POOL("paused", key_boolean, spec.paused, "Its rollouts are paused from the start."),
    POOL("podsPerNode", key_count, spec.node.max_pods, "The most pods that one node takes; 110 by default."),
    POOL("capacity", key_map, spec.node.capacity, "What one node offers to pods, such as {cpu: 4, memory: 16Gi}; no limit by default.", .keys = resource_keys),
    POOL("min", key_count, spec.min, "The least size to which the autoscaler takes it; 0 by default.", .most = MAX_MACHINES),
    POOL("max", key_count, spec.max, "The greatest; the autoscaler leaves a pool without one alone.", .most = MAX_MACHINES),
    POOL("priority", key_count, spec.priority, "For the priority expander; the highest wins.", .least = INT32_MIN, .most = INT32_MAX),
    POOL("clusterAutoscaler", key_map, spec.autoscaler, "The autoscaler's options for this pool.", .keys = autoscaling_keys),
    POOL("quota", key_count, spec.vm_quota, "The most VMs that the cloud grants it."),
    SETTING_KEYS(PoolKeys, spec.config, spec.auto_preserve_max),
    {0},
};
// clang-format on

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

static void add_pool(Reader *reader, const Doc *doc, PoolSpec pool) {
    ClusterSpec *spec = reader->spec;
    if (FIND_ROW(pool.name, spec->pools, spec->pool_count) < spec->pool_count)
        reader_fail(reader, doc->place, "there is a pool named '%s' already", pool.name);
    if (!reader_ok(reader))
        return;
    g_autofree char *stem = g_strndup(pool.name, pool_stem_length(&pool));
    pool.node.pool = spec->pool_count;
    pool.worker = pool_is_zone_of(&pool, stem) ? 0 : spec->pool_count;
    while (pool.worker < spec->pool_count && !pool_is_zone_of(&spec->pools[pool.worker], stem))
        pool.worker++;
    if (pool.manager == MANAGER_MCM)
        pool.node = node_shape_labelled(reader->arena, pool.node, LABEL_WORKER_POOL,
                                        reader_keep(reader, stem));
    read_labels(reader, doc_get(doc, "labels"), &pool.node);
    spec->pools[spec->pool_count++] = pool;
}

static void give_name(Reader *reader, Place place, Kind kind, Name name, const char *text) {
    Name other;
    if (text == NULL || !reader_ok(reader))
        return;
    if (name_table_find(&reader->spec->names, kind, text, &other) && !name_equal(name, other))
        reader_fail(reader, place, "there is a %s named '%s' already", kind_info[kind].name, text);
    name_table_add(&reader->spec->names, reader->arena, kind, name, text);
}

// Nodes that are alike share one shape, since the scheduler's cost follows the number of shapes.
static const NodeShape *share_shape(Reader *reader, GPtrArray *known, const NodeShape *shape) {
    for (guint i = 0; i < known->len; i++)
        if (node_shapes_equal(known->pdata[i], shape))
            return known->pdata[i];
    NodeShape *kept = ARENA_NEW(reader->arena, NodeShape);
    *kept = *shape;
    g_ptr_array_add(known, kept);
    return kept;
}

static NodeShape read_machine(Reader *reader, const Doc *doc, Name name, NodeShape shape) {
    MachineKeys keys = {.shape = shape};
    if (doc->type == DOC_TEXT)
        keys.name = read_object_text(reader, doc);
    else
        read_keys(reader, doc, machine_keys, &keys);
    give_name(reader, doc->place, KIND_MACHINE, name, keys.name);
    give_name(reader, doc->place, KIND_NODE, name, keys.node);
    if (keys.zone != NULL)
        keys.shape.zone = read_zone_name(reader, keys.zone);
    read_labels(reader, keys.labels, &keys.shape);
    return keys.shape;
}

// Of the pool that was added last.
static void read_members(Reader *reader, const PoolKeys *keys) {
    enum { MAX_SHAPES = 1000 };
    uint32_t index = reader->spec->pool_count - 1;
    PoolSpec *pool = &reader->spec->pools[index];
    guint zones = doc_length(keys->zones), listed = doc_length(keys->machines);
    pool->shape_count = GREATER(listed, zones > 0 ? (guint)pool->replicas : 0);
    const NodeShape **shapes = ARENA_ARRAY(reader->arena, const NodeShape *, pool->shape_count + 1);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, &pool->node);
    for (guint i = 0; i < pool->shape_count && reader_ok(reader); i++) {
        NodeShape shape = pool->node;
        if (zones > 0)
            shape.zone = read_zone_name(reader, doc_item(keys->zones, i % zones));
        if (i < listed)
            shape = read_machine(reader, doc_item(keys->machines, i), (Name){index, i + 1}, shape);
        shapes[i] = share_shape(reader, known, &shape);
        if (known->len > MAX_SHAPES)
            reader_fail(reader, keys->machines->place,
                        "these nodes differ in more ways than the limit of %d; keep only the "
                        "labels that pods select",
                        MAX_SHAPES);
    }
    pool->shapes = shapes;
    for (guint i = 0; i < doc_length(keys->sets); i++) {
        const Doc *set = doc_item(keys->sets, i);
        give_name(reader, set->place, KIND_MACHINESET, (Name){index, i + 1},
                  read_object_text(reader, set));
    }
}

// A real name such as worker-2 may not also be what another machine is called, or will be.
static void check_given_names(Reader *reader, Place place, Kind kind) {
    const ClusterSpec *spec = reader->spec;
    FOR_EACH_NAME (name, &spec->names.by_name[kind]) {
        const char *text = name_table_text(&spec->names, kind, name);
        Name other;
        if (name_parse_numbered(spec, kind, text, &other) && !name_equal(name, other) &&
            name_table_text(&spec->names, kind, other) == NULL &&
            (is_managed_by_mcm(spec, other) ||
             (int32_t)other.number <= spec->pools[other.owner].replicas))
            reader_fail(reader, place,
                        "'%s' is also the name of number %u of the pool '%s'; rename that pool",
                        text, other.number, spec->pools[other.owner].name);
    }
}

static void check_pool(Reader *reader, const Doc *doc, const PoolKeys *pool) {
    static const char *const of_both[] = {
        "name", "manager", "replicas", "maxUnavailable", "paused", "podsPerNode", "capacity",
        "zone", "zones",   "machines", "labels",         "taints", NULL};
    for (guint i = 0; pool->spec.manager == MANAGER_MCO && i < doc->count; i++)
        if (!g_strv_contains(of_both, doc->items[i]->key) &&
            !g_str_has_prefix(doc->items[i]->key, "x-"))
            reader_fail(reader, doc->items[i]->key_place,
                        "'%s' means nothing to a pool with 'manager: mco'; remove it",
                        doc->items[i]->key);
    if (pool->zones != NULL && pool->zone != NULL)
        reader_fail(reader, doc_get(doc, "zone")->key_place, "a pool has either 'zone' or 'zones'");
    if (pool->zones != NULL && pool->spec.manager == MANAGER_MCM &&
        (pool->machines != NULL || pool->sets != NULL))
        reader_fail(reader, pool->zones->key_place,
                    "'machines' and 'sets' are of one MachineDeployment; write a pool for each "
                    "zone, as NAME-z1 with 'zone'");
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
    guint zones = pool.spec.manager == MANAGER_MCM ? doc_length(pool.zones) : 0;
    if (pool.zone != NULL)
        pool.spec.node.zone = read_zone_name(reader, pool.zone);
    if (zones == 0)
        add_pool(reader, doc, pool.spec);
    if (zones == 0 && reader_ok(reader))
        read_members(reader, &pool);
    for (guint zone = 0; zone < zones; zone++) {
        g_autofree char *name = g_strdup_printf("%s-z%u", pool.spec.name, zone + 1);
        PoolSpec part = share_pool(&pool.spec, zone, zones);
        part.name = reader_keep(reader, name);
        part.node.zone = read_zone_name(reader, doc_item(pool.zones, zone));
        add_pool(reader, doc, part);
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
    check_given_names(reader, doc->place, KIND_MACHINE);
    check_given_names(reader, doc->place, KIND_NODE);
    check_given_names(reader, doc->place, KIND_MACHINESET);
    if (machines > MAX_MACHINES)
        reader_fail(reader, doc->place, "the pools have more nodes together than the limit of %d",
                    MAX_MACHINES);
}

const KeyType key_pools = {read_pools, NULL, schema_append_maps};
