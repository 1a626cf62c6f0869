// Writes `pools`. Defaults are not written.
#include <string.h>

#include "cluster/import/sketch.h"
#include "lang/cluster_keys.h"

static const struct {
    const char *key, *of_deployment, *of_worker;
} machine_settings[] = {
    {"healthTimeout", "healthTimeout", "machineHealthTimeout"},
    {"creationTimeout", "creationTimeout", "machineCreationTimeout"},
    {"drainTimeout", "drainTimeout", "machineDrainTimeout"},
    {"preserveTimeout", "machinePreserveTimeout", "machinePreserveTimeout"},
    {"inPlaceUpdateTimeout", "inPlaceUpdateTimeout", "inPlaceUpdateTimeout"},
    {"maxEvictRetries", "maxEvictRetries", "maxEvictRetries"},
    {"disableHealthTimeout", "disableHealthTimeout", "disableHealthTimeout"},
};

static void drop_default(Doc *entry, const char *key, const char *text) {
    if (strcmp(text_at(entry, key), text) == 0)
        doc_remove(entry, key);
}

static void write_in_place(Doc *entry, bool manual) {
    doc_set(entry, "strategy", doc_new_text("InPlaceUpdate"));
    if (manual)
        doc_set(entry, "orchestration", doc_new_text("manual"));
}

static void write_deployment(Sketch *sketch, const Doc *source, Doc *entry) {
    const Doc *strategy = field_at(source, "spec.strategy"),
              *machine = field_at(source, "spec.template.spec");
    bool in_place = strcmp(text_at(strategy, "type"), "InPlaceUpdate") == 0;
    const Doc *bounds = field_at(strategy, in_place ? "inPlaceUpdate" : "rollingUpdate");
    if (in_place)
        write_in_place(entry,
                       g_ascii_strcasecmp(text_at(bounds, "orchestrationType"), "Manual") == 0);
    else
        copy_field(entry, "strategy", field_at(strategy, "type"));
    copy_amount(entry, "maxSurge", field_at(bounds, "maxSurge"));
    copy_amount(entry, "maxUnavailable", field_at(bounds, "maxUnavailable"));
    for (size_t i = 0; i < COUNT_OF(machine_settings); i++)
        copy_field(entry, machine_settings[i].key,
                   field_at(machine, machine_settings[i].of_deployment));
    copy_field(entry, "autoPreserveFailedMachineMax",
               field_at(source, "spec.autoPreserveFailedMachineMax"));
    sketch_omit(sketch, has_field(machine, "nodeConditions"), "A pool's own nodeConditions");
}

// Writes the part of a worker's number or percentage that falls to this pool.
static void share(Sketch *sketch, const SketchPool *pool, Doc *entry, const char *key,
                  const Doc *value, const char *weight) {
    if (value == NULL)
        return;
    Reader reader = {0};
    IntOrPercent amount = {0};
    key_int_or_percent.read(&reader, value, &(Key){.name = value->key}, &amount);
    if (reader.error != NULL && sketch->error == NULL)
        sketch->error = g_steal_pointer(&reader.error);
    g_clear_error(&reader.error);
    amount = zone_int_or_percent(amount, count_at(pool->worker, weight, 0, &sketch->error),
                                 pool->zone_index, zone_count(pool));
    doc_set(entry, key, doc_new_printf("%d%s", amount.value, amount.percent ? "%" : ""))->place =
        value->place;
}

static void write_worker(Sketch *sketch, const SketchPool *pool, Doc *entry) {
    const Doc *worker = pool->worker, *settings = field_at(worker, "machineControllerManager"),
              *strategy = field_at(worker, "updateStrategy");
    bool manual = strcmp(text_at(strategy, ""), "ManualInPlaceUpdate") == 0,
         in_place = manual || strcmp(text_at(strategy, ""), "AutoInPlaceUpdate") == 0;
    if (in_place)
        write_in_place(entry, manual);
    else if (strategy != NULL && strcmp(strategy->text, "AutoRollingUpdate") != 0)
        fail_at(&sketch->error, strategy,
                "'%s' is no update strategy; they are AutoRollingUpdate, "
                "AutoInPlaceUpdate and ManualInPlaceUpdate",
                strategy->text);
    g_autoptr(Doc) one = doc_new_text("1");
    const Doc *surge = field_at(worker, "maxSurge"),
              *unavailable = field_at(worker, "maxUnavailable");
    share(sketch, pool, entry, "maxSurge", surge != NULL || in_place ? surge : one, "maximum");
    share(sketch, pool, entry, "maxUnavailable",
          unavailable != NULL || !in_place ? unavailable : one, "minimum");
    if (in_place) // Gardener's default
        doc_set(entry, "disableHealthTimeout", doc_new_text("true"));
    for (size_t i = 0; i < COUNT_OF(machine_settings); i++)
        copy_field(entry, machine_settings[i].key,
                   field_at(settings, machine_settings[i].of_worker));
    share(sketch, pool, entry, "autoPreserveFailedMachineMax",
          field_at(settings, "autoPreserveFailedMachineMax"), "maximum");
    sketch_omit(sketch, has_field(settings, "nodeConditions"), "A pool's own nodeConditions");
}

// Gardener gives the autoscaler every pool's limits, those of a fixed size too.
static void write_limits(Sketch *sketch, const SketchPool *pool, Doc *entry) {
    static const char *const options[][2] = {
        {"scaleDownUtilizationThreshold",
         "autoscaler.gardener.cloud/scale-down-utilization-threshold"},
        {"scaleDownUnneededTime", "autoscaler.gardener.cloud/scale-down-unneeded-time"},
        {"scaleDownUnreadyTime", "autoscaler.gardener.cloud/scale-down-unready-time"},
        {"maxNodeProvisionTime", "autoscaler.gardener.cloud/max-node-provision-time"}};
    if (!has_field(sketch->scenario, "autoscaler") || pool->manager == MANAGER_MCO)
        return;
    if (pool->max != UNSET) {
        with_count(with_count(entry, "min", pool->min), "max", pool->max);
    } else {
        share(sketch, pool, entry, "min", field_at(pool->worker, "minimum"), "minimum");
        share(sketch, pool, entry, "max", field_at(pool->worker, "maximum"), "maximum");
    }
    copy_field(entry, "priority", field_at(pool->worker, "priority"));
    const Doc *own = field_at(pool->worker, "clusterAutoscaler");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const Doc *value = annotation_of(pool->source, options[i][1]);
        value = value != NULL ? value : field_at(own, options[i][0]);
        if (value != NULL)
            copy_field(ensure_map(entry, "clusterAutoscaler"), options[i][0], value);
    }
    FOR_EACH_ITEM (option, own)
        sketch_omit(sketch,
                    doc_get(doc_get(entry, "clusterAutoscaler"), option->key ? option->key : "") ==
                        NULL,
                    "A worker's clusterAutoscaler.%s", option->key);
}

static const Doc *node_at(const SketchPool *pool, guint index) {
    return ((Member *)pool->members->pdata[index])->node;
}

static void write_offer(Sketch *sketch, const Doc *offer, Doc *entry) {
    Doc *capacity = resources_to_doc(resources_at(offer, "", &sketch->error));
    copy_field(entry, "podsPerNode", field_at(offer, "pods"));
    if (capacity != NULL)
        doc_set(entry, "capacity", capacity)->place = offer->place;
}

// By the pool's newest node, since that has the current template.
static void write_node_size(Sketch *sketch, const SketchPool *pool, Doc *entry) {
    const Doc *offer = field_at(
        inventory_find(sketch->inventory, API_MACHINE_CLASS, template_name_of(pool->source)),
        "nodeTemplate.capacity");
    for (guint i = 0; i < pool->members->len; i++) {
        const Doc *allocatable = field_at(node_at(pool, i), "status.allocatable");
        offer = allocatable != NULL ? allocatable : offer;
    }
    copy_field(entry, "podsPerNode",
               pool->worker != NULL ? field_at(sketch->shoot, "spec.kubernetes.kubelet.maxPods")
                                    : NULL);
    copy_field(entry, "podsPerNode", field_at(pool->worker, "kubernetes.kubelet.maxPods"));
    write_offer(sketch, offer, entry);
    sketch_omit(sketch, !has_field(entry, "capacity"),
                "The CPU and memory of a pool's nodes, which the input lacks");
}

static const Doc *node_label(const Doc *node, const char *key) {
    return doc_get(field_at(node, "metadata.labels"), key);
}

// The value that all nodes of these pools have; NULL if they differ.
static const Doc *common_label(const SketchPool *const *pools, guint count, const char *key) {
    const Doc *common = NULL;
    for (guint i = 0; i < count; i++) {
        for (guint k = 0; k < pools[i]->members->len; k++) {
            const Doc *node = node_at(pools[i], k), *own = node_label(node, key);
            if (node != NULL &&
                (own == NULL || (common != NULL && strcmp(own->text, common->text) != 0)))
                return NULL;
            common = own != NULL ? own : common;
        }
    }
    return common;
}

// Only those by which pods choose. A pool without nodes is taken to be like all the others.
static void write_labels(const Sketch *sketch, const SketchPool *pool, Doc *entry) {
    const Doc *given = field_at(pool->source, "spec.template.spec.nodeTemplate.metadata.labels");
    FOR_EACH_IN_TREE (selected, sketch->selected_labels) {
        const char *key = g_tree_node_key(selected);
        const Doc *value = doc_get(given != NULL ? given : field_at(pool->worker, "labels"), key);
        if (value == NULL)
            value = pool->members->len > 0
                        ? common_label(&pool, 1, key)
                        : common_label((const SketchPool *const *)sketch->pools->pdata,
                                       sketch->pools->len, key);
        if (value != NULL)
            copy_field(ensure_map(entry, "labels"), key, value);
    }
}

static bool is_same_offer(const Doc *own, const Doc *pool, GError **error) {
    Resources a = resources_at(own, "capacity", error), b = resources_at(pool, "capacity", error);
    // Nodes of one type differ by a few pages.
    return a.millicores == b.millicores && ABS(a.bytes - b.bytes) <= b.bytes / 100;
}

// Its real name, with whatever sets it apart from its pool.
static Doc *member_entry(Sketch *sketch, const Member *member, const Doc *pool) {
    const char *name = member->machine != NULL ? name_of(member->machine) : member->node_name,
               *zone = label_of(member->node, LABEL_ZONE);
    g_autoptr(Doc) entry = with_text(NULL, "name", name);
    entry->items[0]->place = place_of_doc(member->machine != NULL ? member->machine : member->node);
    if (*member->node_name != '\0' && strcmp(member->node_name, name) != 0)
        with_text(entry, "node", member->node_name);
    if (*zone != '\0' && strcmp(zone, member->pool->zone) != 0)
        with_text(entry, "zone", zone);
    FOR_EACH_IN_TREE (selected, sketch->selected_labels) {
        const char *key = g_tree_node_key(selected);
        const Doc *own = node_label(member->node, key),
                  *usual = doc_get(doc_get(pool, "labels"), key);
        if (own != NULL && (usual == NULL || strcmp(own->text, usual->text) != 0))
            copy_field(ensure_map(entry, "labels"), key, own);
    }
    write_offer(sketch, field_at(member->node, "status.allocatable"), entry);
    if (is_same_offer(entry, pool, &sketch->error))
        doc_remove(entry, "capacity");
    drop_default(entry, "podsPerNode", text_at(pool, "podsPerNode"));
    return entry->count > 1 ? g_steal_pointer(&entry) : doc_new_text(name);
}

static void write_members(Sketch *sketch, const SketchPool *pool, Doc *entry) {
    Doc *machines = pool->members->len > 0 ? doc_new(DOC_LIST) : NULL,
        *sets = pool->sets->len > 0 ? doc_set(entry, "sets", doc_new(DOC_LIST)) : NULL;
    for (guint i = 0; i < pool->sets->len; i++)
        doc_append(sets, doc_new_text(((SketchSet *)pool->sets->pdata[i])->name));
    for (guint i = 0; i < pool->members->len; i++)
        doc_append(machines, member_entry(sketch, pool->members->pdata[i], entry));
    if (machines != NULL)
        doc_set(entry, "machines", machines);
}

static Doc *pool_entry(Sketch *sketch, const SketchPool *pool) {
    Doc *entry = doc_new(DOC_MAP);
    bool by_mco = pool->manager == MANAGER_MCO;
    doc_set(entry, "name", doc_new_text(pool->name));
    if (by_mco)
        doc_set(entry, "manager", doc_new_text("mco"));
    with_count(entry, "replicas", pool->replicas);
    if (pool->is_whole && items_of(field_at(pool->worker, "zones")) != NULL)
        copy_field(entry, "zones", field_at(pool->worker, "zones"));
    else if (*pool->zone != '\0')
        doc_set(entry, "zone", doc_new_text(pool->zone));
    write_limits(sketch, pool, entry);
    if (by_mco)
        copy_amount(entry, "maxUnavailable", field_at(pool->source, "spec.maxUnavailable"));
    else if (pool->worker != NULL &&
             strcmp(text_at(pool->source, "kind"), "MachineDeployment") != 0)
        write_worker(sketch, pool, entry);
    else
        write_deployment(sketch, pool->source, entry);
    if (is_true_at(pool->source, "spec.paused"))
        doc_set(entry, "paused", doc_new_text("true"));
    if (is_later(pool->source) && !by_mco)
        with_text(entry, "absent", "true");
    write_node_size(sketch, pool, entry);
    write_labels(sketch, pool, entry);
    g_autoptr(Doc) taints = pool_taints(pool);
    copy_field(entry, "taints", taints->count > 0 ? taints : NULL);
    write_members(sketch, pool, entry);

    bool in_place = strcmp(text_at(entry, "strategy"), "InPlaceUpdate") == 0;
    drop_default(entry, "strategy", "RollingUpdate");
    drop_default(entry, "maxSurge", in_place ? "0" : "1");
    drop_default(entry, "maxUnavailable", in_place || by_mco ? "1" : "0");
    drop_default(entry, "autoPreserveFailedMachineMax", "0");
    drop_default(entry, "podsPerNode", "110");
    return entry;
}

void write_pools(Sketch *sketch) {
    Doc *list = doc_get(sketch->scenario, "pools");
    const char *prefix = NULL;
    for (guint i = 0; i < sketch->pools->len; i++) {
        const SketchPool *pool = sketch->pools->pdata[i];
        Doc *entry = doc_append(list, pool_entry(sketch, pool));
        const Doc *source = pool->source != NULL ? pool->source : pool->worker;
        entry->place = source != NULL ? source->place : entry->place;
        entry->items[0]->place = doc_get(entry, "replicas")->place = entry->place;
        if (g_str_has_prefix(namespace_of(source), "shoot-"))
            prefix = namespace_of(source);
    }
    if (prefix != NULL)
        sketch_explain(sketch, "pools", "The MachineDeployments are named %s-POOL.", prefix);
}
