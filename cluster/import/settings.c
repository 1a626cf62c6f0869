// Writes `pools`, and what a Shoot says of the autoscaler and the world. Defaults are not written.
#include <string.h>

#include "cluster/import/draft.h"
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

static const struct {
    const char *field, *flag;
} autoscaler_settings[] = {
    {"scanInterval", "scan-interval"},
    {"expander", "expander"},
    {"newPodScaleUpDelay", "new-pod-scale-up-delay"},
    {"maxNodeProvisionTime", "max-node-provision-time"},
    {"initialNodeGroupBackoffDuration", "initial-node-group-backoff-duration"},
    {"maxNodeGroupBackoffDuration", "max-node-group-backoff-duration"},
    {"nodeGroupBackoffResetTimeout", "node-group-backoff-reset-timeout"},
    {"scaleDownUtilizationThreshold", "scale-down-utilization-threshold"},
    {"scaleDownUnneededTime", "scale-down-unneeded-time"},
    {"scaleDownDelayAfterAdd", "scale-down-delay-after-add"},
    {"scaleDownDelayAfterDelete", "scale-down-delay-after-delete"},
    {"scaleDownDelayAfterFailure", "scale-down-delay-after-failure"},
    {"maxScaleDownParallelism", "max-scale-down-parallelism"},
    {"maxDrainParallelism", "max-drain-parallelism"},
    {"maxGracefulTerminationSeconds", "max-graceful-termination-sec"},
};

static void set_count(Doc *entry, const char *key, int32_t count) {
    doc_set(entry, key, doc_new_printf("%d", count));
}

static void drop_default(Doc *entry, const char *key, const char *text) {
    if (strcmp(text_at(entry, key), text) == 0)
        doc_remove(entry, key);
}

static void write_in_place(Doc *entry, bool manual) {
    doc_set(entry, "strategy", doc_new_text("InPlaceUpdate"));
    if (manual)
        doc_set(entry, "orchestration", doc_new_text("manual"));
}

static void write_deployment(Draft *draft, const Doc *source, Doc *entry) {
    const Doc *strategy = field_at(source, "spec.strategy"),
              *machine = field_at(source, "spec.template.spec");
    bool in_place = strcmp(text_at(strategy, "type"), "InPlaceUpdate") == 0;
    const Doc *bounds = field_at(strategy, in_place ? "inPlaceUpdate" : "rollingUpdate");
    if (in_place)
        write_in_place(entry,
                       g_ascii_strcasecmp(text_at(bounds, "orchestrationType"), "Manual") == 0);
    else
        copy_field(entry, "strategy", field_at(strategy, "type"));
    copy_field(entry, "maxSurge", field_at(bounds, "maxSurge"));
    copy_field(entry, "maxUnavailable", field_at(bounds, "maxUnavailable"));
    for (size_t i = 0; i < COUNT_OF(machine_settings); i++)
        copy_field(entry, machine_settings[i].key,
                   field_at(machine, machine_settings[i].of_deployment));
    copy_field(entry, "autoPreserveFailedMachineMax",
               field_at(source, "spec.autoPreserveFailedMachineMax"));
    draft_omit(draft, has_field(machine, "nodeConditions"), "A pool's own nodeConditions");
    draft_omit(draft, count_at(source, "spec.minReadySeconds", 0, &draft->error) > 0,
               "A pool's minReadySeconds");
}

// Writes the part of a worker's number or percentage that falls to this pool.
static void share(Draft *draft, const DraftPool *pool, Doc *entry, const char *key,
                  const Doc *value, const char *weight) {
    if (value == NULL)
        return;
    Reader reader = {0};
    IntOrPercent amount = {0};
    key_int_or_percent.read(&reader, value, &(Key){.name = value->key}, &amount);
    if (reader.error != NULL && draft->error == NULL)
        draft->error = g_steal_pointer(&reader.error);
    g_clear_error(&reader.error);
    amount = zone_int_or_percent(amount, count_at(pool->worker, weight, 0, &draft->error),
                                 pool->zone_index, zone_count(pool));
    doc_set(entry, key, doc_new_printf("%d%s", amount.value, amount.percent ? "%" : ""))->place =
        value->place;
}

static void write_worker(Draft *draft, const DraftPool *pool, Doc *entry) {
    const Doc *worker = pool->worker, *settings = field_at(worker, "machineControllerManager"),
              *strategy = field_at(worker, "updateStrategy");
    bool manual = strcmp(text_at(strategy, ""), "ManualInPlaceUpdate") == 0,
         in_place = manual || strcmp(text_at(strategy, ""), "AutoInPlaceUpdate") == 0;
    if (in_place)
        write_in_place(entry, manual);
    else if (strategy != NULL && strcmp(strategy->text, "AutoRollingUpdate") != 0)
        fail_at(&draft->error, strategy,
                "'%s' is no update strategy; they are AutoRollingUpdate, "
                "AutoInPlaceUpdate and ManualInPlaceUpdate",
                strategy->text);
    g_autoptr(Doc) one = doc_new_text("1");
    const Doc *surge = field_at(worker, "maxSurge"),
              *unavailable = field_at(worker, "maxUnavailable");
    share(draft, pool, entry, "maxSurge", surge != NULL || in_place ? surge : one, "maximum");
    share(draft, pool, entry, "maxUnavailable",
          unavailable != NULL || !in_place ? unavailable : one, "minimum");
    if (in_place) // Gardener's default
        doc_set(entry, "disableHealthTimeout", doc_new_text("true"));
    for (size_t i = 0; i < COUNT_OF(machine_settings); i++)
        copy_field(entry, machine_settings[i].key,
                   field_at(settings, machine_settings[i].of_worker));
    share(draft, pool, entry, "autoPreserveFailedMachineMax",
          field_at(settings, "autoPreserveFailedMachineMax"), "maximum");
    draft_omit(draft, has_field(settings, "nodeConditions"), "A pool's own nodeConditions");
}

static bool is_autoscaled(Draft *draft, const Doc *worker) {
    return count_at(worker, "maximum", 0, &draft->error) >
           count_at(worker, "minimum", 0, &draft->error);
}

static void write_limits(Draft *draft, const DraftPool *pool, Doc *entry) {
    if (!is_autoscaled(draft, pool->worker))
        return;
    share(draft, pool, entry, "min", field_at(pool->worker, "minimum"), "minimum");
    share(draft, pool, entry, "max", field_at(pool->worker, "maximum"), "maximum");
    copy_field(entry, "priority", field_at(pool->worker, "priority"));
    draft_omit(draft, has_field(pool->worker, "clusterAutoscaler"),
               "A pool's own autoscaler settings");
}

// By the pool's newest node, since that has the current template.
static void write_node_size(Draft *draft, const DraftPool *pool, Doc *entry) {
    const Doc *offer =
        field_at(inventory_find(draft->inventory, SHELF_CLASSES,
                                text_at(pool->source, "spec.template.spec.class.name")),
                 "nodeTemplate.capacity");
    for (guint i = 0; i < pool->members->len; i++) {
        const Doc *allocatable =
            field_at(((Member *)pool->members->pdata[i])->node, "status.allocatable");
        offer = allocatable != NULL ? allocatable : offer;
    }
    copy_field(entry, "podsPerNode",
               pool->worker != NULL ? field_at(draft->shoot, "spec.kubernetes.kubelet.maxPods")
                                    : NULL);
    copy_field(entry, "podsPerNode", field_at(pool->worker, "kubernetes.kubelet.maxPods"));
    copy_field(entry, "podsPerNode", field_at(offer, "pods"));
    Doc *capacity = resources_to_doc(resources_at(offer, "", &draft->error));
    if (capacity != NULL)
        doc_set(entry, "capacity", capacity)->place = offer->place;
    else
        draft_omit(draft, 1, "The CPU and memory of a pool's nodes, which the input lacks");
}

static Doc *pool_entry(Draft *draft, const DraftPool *pool) {
    Doc *entry = doc_new(DOC_MAP);
    bool by_mco = pool->manager == MANAGER_MCO;
    doc_set(entry, "name", doc_new_text(pool->name));
    if (by_mco)
        doc_set(entry, "manager", doc_new_text("mco"));
    set_count(entry, "replicas", pool->replicas);
    if (pool->is_whole && items_of(field_at(pool->worker, "zones")) != NULL)
        copy_field(entry, "zones", field_at(pool->worker, "zones"));
    else if (*pool->zone != '\0' && !by_mco)
        doc_set(entry, "zone", doc_new_text(pool->zone));
    write_limits(draft, pool, entry);
    if (by_mco)
        copy_field(entry, "maxUnavailable", field_at(pool->source, "spec.maxUnavailable"));
    else if (pool->worker != NULL &&
             strcmp(text_at(pool->source, "kind"), "MachineDeployment") != 0)
        write_worker(draft, pool, entry);
    else
        write_deployment(draft, pool->source, entry);
    if (is_true_at(pool->source, "spec.paused"))
        doc_set(entry, "paused", doc_new_text("true"));
    write_node_size(draft, pool, entry);

    bool in_place = strcmp(text_at(entry, "strategy"), "InPlaceUpdate") == 0;
    drop_default(entry, "strategy", "RollingUpdate");
    drop_default(entry, "maxSurge", in_place ? "0" : "1");
    drop_default(entry, "maxUnavailable", in_place || by_mco ? "1" : "0");
    drop_default(entry, "autoPreserveFailedMachineMax", "0");
    drop_default(entry, "podsPerNode", "110");
    return entry;
}

void write_pools(Draft *draft, Doc *scenario) {
    Doc *list = doc_set(scenario, "pools", doc_new(DOC_LIST));
    const char *prefix = NULL;
    for (guint i = 0; i < draft->pools->len; i++) {
        const DraftPool *pool = draft->pools->pdata[i];
        Doc *entry = doc_append(list, pool_entry(draft, pool));
        const Doc *source = pool->source != NULL ? pool->source : pool->worker;
        entry->place = source != NULL ? source->place : entry->place;
        entry->items[0]->place = doc_get(entry, "replicas")->place = entry->place;
        if (g_str_has_prefix(namespace_of(source), "shoot-"))
            prefix = namespace_of(source);
    }
    if (prefix != NULL)
        g_string_append_printf(draft->legend, "The MachineDeployments are named %s-POOL.\n",
                               prefix);
}

static bool is_modelled_expander(const char *text) {
    g_auto(GStrv) known = g_strsplit(flag_info[FLAG_EXPANDER].values, "|", -1);
    return g_strv_contains((const char *const *)known, text);
}

static void write_flag(Draft *draft, Doc *flags, const Doc *setting) {
    size_t row = FIND_ROW(setting->key, autoscaler_settings, COUNT_OF(autoscaler_settings));
    if (row == COUNT_OF(autoscaler_settings)) {
        draft_omit(draft, 1, "The autoscaler's setting %s", setting->key);
        return;
    }
    copy_field(flags, autoscaler_settings[row].flag, setting);
    char *text = doc_get(flags, autoscaler_settings[row].flag)->text, *comma = strchr(text, ',');
    if (strcmp(setting->key, "expander") == 0 && comma != NULL && !is_modelled_expander(text)) {
        *comma = '\0';
        draft_omit(draft, 1, "The autoscaler's expanders after the first");
    }
}

void write_settings(Draft *draft, Doc *scenario) {
    const Doc *kubernetes = field_at(draft->shoot, "spec.kubernetes"),
              *grace = field_at(kubernetes, "kubeControllerManager.nodeMonitorGracePeriod");
    bool autoscaled = false;
    if (grace != NULL && strcmp(grace->text, "40s") != 0)
        copy_field(doc_set(scenario, "world", doc_new(DOC_MAP)), "nodeMonitorGrace", grace);
    FOR_EACH_ITEM (worker, field_at(draft->shoot, "spec.provider.workers"))
        autoscaled |= is_autoscaled(draft, worker);
    draft_omit(draft, is_true_at(draft->shoot, "spec.hibernation.enabled"),
               "The Shoot's hibernation");
    draft_omit(draft, draft->shoot == NULL && inventory_has(draft->inventory, SHELF_DEPLOYMENTS),
               "The autoscaler, whose limits are in the Shoot; import that too");
    if (!autoscaled)
        return;
    Doc *autoscaler = doc_set(scenario, "autoscaler", doc_new(DOC_MAP));
    doc_set(autoscaler, "defaults", doc_new_text("gardener"));
    Doc *flags = doc_set(autoscaler, "flags", doc_new(DOC_MAP));
    FOR_EACH_ITEM (setting, field_at(kubernetes, "clusterAutoscaler"))
        if (setting->key != NULL && setting->type != DOC_NULL)
            write_flag(draft, flags, setting);
    if (flags->count == 0)
        doc_remove(autoscaler, "flags");
}
