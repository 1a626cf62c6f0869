#include "cluster/play/orders.h"

#include "cluster/play/roster.h"
#include "model/objects/field.h"
#include "model/objects/metadata.h"
#include "model/objects/words.h"

ApiKind api_kind_modelled_as(Kind kind) {
    for (size_t i = 0; i < WATCHED_KIND_COUNT; i++)
        if (api_kinds[watched_kinds[i]].modelled == kind)
            return watched_kinds[i];
    return API_KIND_COUNT;
}

void order_free(void *order) {
    g_ptr_array_unref(((Order *)order)->words);
    g_free(((Order *)order)->object);
    g_free(order);
}

char *words_text(const GPtrArray *words) {
    GString *text = g_string_new("");
    for (char **word = (char **)words->pdata; *word != NULL; word++) {
        bool is_plain =
            **word != '\0' &&
            (*word)[strspn(*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:=,")] == '\0';
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}

G_GNUC_NULL_TERMINATED static void words_add(GPtrArray *words, ...) {
    va_list more;
    va_start(more, words);
    for (const char *word; (word = va_arg(more, const char *)) != NULL;)
        g_ptr_array_add(words, g_strdup(word));
    va_end(more);
}

static GPtrArray *kubectl_words(const Venue *venue, ClusterId cluster) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    assert(*venue->contexts[cluster] != '\0'); // which kubectl takes for the current one
    words_add(words, "kubectl", "--context", venue->contexts[cluster], NULL);
    if (cluster == CLUSTER_CONTROL && venue->namespace != NULL)
        words_add(words, "-n", venue->namespace, NULL);
    return words;
}

// `verb RESOURCE NAME`, to which the caller adds. The answer of a write goes into the audit log.
static GPtrArray *begin(GPtrArray *orders, const Venue *venue, const char *verb, ApiKind kind,
                        const char *name, Actor actor) {
    Order order = {kubectl_words(venue, api_kind_cluster(kind)), kind, g_strdup(name),
                   g_str_equal(verb, "delete") ? VERB_DELETE : VERB_PATCH, actor};
    g_autofree char *resource = g_strconcat(
        api_kinds[kind].resource, api_kind_is_mcm(kind) ? "." : NULL, api_kinds[kind].group, NULL);
    words_add(order.words, verb, resource, name, NULL);
    if (order.verb != VERB_DELETE)
        words_add(order.words, "-ojson", "--show-managed-fields",
                  actor == ACTOR_AUTOSCALER ? "--field-manager=cluster-autoscaler" : NULL, NULL);
    g_ptr_array_add(orders, g_memdup2(&order, sizeof order));
    return order.words;
}

static void end(GPtrArray *words, const char *option, const char *value) {
    words_add(words, option, value, NULL);
    g_ptr_array_add(words, NULL);
}

GPtrArray *words_to_list_pools(const Venue *venue) {
    GPtrArray *words = kubectl_words(venue, CLUSTER_CONTROL);
    words_add(words, "get", "machinedeployments.machine.sapcloud.io", NULL);
    end(words, "-ojson", "--request-timeout=1m");
    return words;
}

GPtrArray *words_to_start_proxy(const Venue *venue, ClusterId cluster, const char *socket) {
    GPtrArray *words = kubectl_words(venue, cluster);
    words_add(words, "proxy", NULL);
    end(words, "--unix-socket", socket);
    return words;
}

void order_patch(GPtrArray *orders, const Venue *venue, ApiKind kind, const char *name,
                 const Doc *patch, Actor actor) {
    if (patch->count == 0)
        return;
    g_autofree char *json = doc_to_json(patch);
    GPtrArray *words = begin(orders, venue, "patch", kind, name, actor);
    words_add(words, has_field(patch, "status") ? "--subresource=status" : "--type=merge", NULL);
    end(words, "-p", json);
}

void order_deletion(GPtrArray *orders, const Venue *venue, ApiKind kind, const char *name,
                    Actor actor) {
    end(begin(orders, venue, "delete", kind, name, actor), "--wait=false", "--ignore-not-found");
}

void order_hook(GPtrArray *orders, const Venue *venue, const char *action, const Doc *arguments) {
    Order order = {g_ptr_array_new_with_free_func(g_free), .kind = API_KIND_COUNT};
    for (char **word = venue->hook; *word != NULL; word++)
        words_add(order.words, *word, NULL);
    words_add(order.words, action, NULL);
    FOR_EACH_ITEM (argument, arguments)
        g_ptr_array_add(order.words, g_strconcat(argument->key, "=", argument->text, NULL));
    g_ptr_array_add(order.words, NULL);
    g_ptr_array_add(orders, g_memdup2(&order, sizeof order));
}

static Time wall_time_of_stamp(const Translation *to, Stamp stamp) {
    return to->origin + ((Time)stamp - STAMP_AT_START) * SECOND;
}

static char *stamp_text(const Translation *to, Stamp stamp) {
    return stamp_is_time(stamp) ? wall_time_text(wall_time_of_stamp(to, stamp), false)
                                : g_strdup("unreadable");
}

static char *deletions_text(const Translation *to, const DeletionList *list) {
    GString *text = g_string_new("");
    for (const DeletionEntry *entry = list->entries; entry < list->entries + list->count; entry++) {
        g_autofree char *time =
            entry->marked_at != NO_STAMP ? stamp_text(to, entry->marked_at) : NULL;
        g_string_append_printf(text, "%s%s%s%s%s", entry > list->entries ? "," : "",
                               name_text(to->spec, KIND_MACHINE, entry->machine).text,
                               time != NULL ? "~" : "", time != NULL ? time : "",
                               entry->extra_tilde ? "~" : "");
    }
    return g_string_free(text, FALSE);
}

// The reverse of metadata_decode. NULL for an absent key.
static char *metadata_text(const Translation *to, const MetadataKey *key, MetadataValue value) {
    if (!value.present)
        return NULL;
    switch (key->type) {
    case METADATA_PRESENCE:
    case METADATA_FLAG:
    case METADATA_BOOLEAN:
        return g_strdup(key->truth != NULL ? key->truth : "true");
    case METADATA_PRESERVE:
        return g_strdup(value.number == PRESERVE_EMPTY ? ""
                                                       : to->spec->preserve_values[value.number]);
    case METADATA_STAMP:
        return stamp_text(to, (Stamp)value.number);
    case METADATA_RESULT:
        return g_strdup(value.number == UPDATE_RESULT_SUCCESSFUL ? "successful" : "failed");
    case METADATA_DELETIONS:
        return deletions_text(to, value.deletions);
    default:
        return g_strdup_printf("%d%s", (int)value.number, key->type == METADATA_SECONDS ? "s" : "");
    }
}

static Doc *map_at(Doc *patch, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key != NULL; key++)
        patch = ensure_map(patch, *key);
    return patch;
}

static void diff_metadata(Doc *patch, const Translation *to, const Object *before,
                          const Object *after) {
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        if (key->kind != after->kind)
            continue;
        g_autofree char *was = metadata_text(to, key, metadata_get(before, key)),
                        *is = metadata_text(to, key, metadata_get(after, key));
        if (g_strcmp0(was, is) != 0)
            with_string(map_at(patch, key->map == METADATA_LABEL ? "metadata.labels"
                                                                 : "metadata.annotations"),
                        key->name, is);
    }
}

typedef enum { AS_COUNT, AS_BOOLEAN, AS_DURATION, AS_PERCENT } Spelling;

typedef struct {
    const char *path, *key;
    Spelling spelling;
    int64_t value; // UNSET for none
} Setting;

enum { SETTING_COUNT = 12 };

typedef struct {
    Setting items[SETTING_COUNT];
} Settings;

static Settings settings_of(const DeploymentSpec *spec, Strategy strategy) {
    const char *machine = "spec.template.spec", *update = strategy == STRATEGY_RECREATE ? NULL
                                                          : strategy == STRATEGY_ROLLING
                                                              ? "spec.strategy.rollingUpdate"
                                                              : "spec.strategy.inPlaceUpdate";
    const MachineConfig *config = spec->config;
    IntOrPercent surge = spec->max_surge, unavailable = spec->max_unavailable;
    return (Settings){{
        {"spec", "replicas", AS_COUNT, spec->replicas},
        {"spec", "paused", AS_BOOLEAN, spec->paused ? 1 : UNSET},
        {"spec", "autoPreserveFailedMachineMax", AS_COUNT,
         spec->auto_preserve_max > 0 ? spec->auto_preserve_max : UNSET},
        {update, "maxSurge", surge.percent ? AS_PERCENT : AS_COUNT, surge.value},
        {update, "maxUnavailable", unavailable.percent ? AS_PERCENT : AS_COUNT, unavailable.value},
        {machine, "healthTimeout", AS_DURATION, config->health_timeout},
        {machine, "creationTimeout", AS_DURATION, config->creation_timeout},
        {machine, "drainTimeout", AS_DURATION, config->drain_timeout},
        {machine, "machinePreserveTimeout", AS_DURATION, config->preserve_timeout},
        {machine, "inPlaceUpdateTimeout", AS_DURATION, config->in_place_update_timeout},
        {machine, "maxEvictRetries", AS_COUNT, config->max_evict_retries},
        {machine, "disableHealthTimeout", AS_BOOLEAN, config->disable_health_timeout},
    }};
}

static void write_setting(Doc *patch, Setting setting) {
    if (setting.path == NULL)
        return;
    Doc *map = map_at(patch, setting.path);
    g_autofree char *text = setting.spelling == AS_PERCENT
                                ? g_strdup_printf("%d%%", (int)setting.value)
                                : g_strdup_printf("%.15gs", (double)setting.value / SECOND);
    if (setting.value == UNSET || setting.spelling >= AS_DURATION)
        with_string(map, setting.key, setting.value != UNSET ? text : NULL);
    else if (setting.spelling == AS_BOOLEAN)
        with_text(map, setting.key, setting.value != 0 ? "true" : "false");
    else
        with_count(map, setting.key, setting.value);
}

static void diff_deployment(Doc *patch, const Translation *to, uint32_t pool,
                            const DeploymentSpec *before, const DeploymentSpec *after) {
    Strategy strategy = to->spec->pools[pool].strategy;
    Settings was = settings_of(before, strategy), is = settings_of(after, strategy);
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (was.items[i].value != is.items[i].value ||
            was.items[i].spelling != is.items[i].spelling)
            write_setting(patch, is.items[i]);
    char **classes = to->venue->classes;
    if (before->template_number != after->template_number && classes != NULL)
        with_string(map_at(patch, "spec.template.spec.class"), "name",
                    classes[(after->template_number - 1) % g_strv_length(classes)]);
}

void order_reset(GPtrArray *orders, const Translation *to, uint32_t pool) {
    const PoolSpec *wanted = &to->spec->pools[pool];
    g_autoptr(Doc) patch = doc_new(DOC_MAP);
    Settings settings =
        settings_of(&(DeploymentSpec){&wanted->config, wanted->replicas, .paused = wanted->paused,
                                      .auto_preserve_max = wanted->auto_preserve_max,
                                      .max_surge = wanted->max_surge,
                                      .max_unavailable = wanted->max_unavailable},
                    wanted->strategy);
    for (size_t i = 0; i < SETTING_COUNT; i++)
        write_setting(patch, settings.items[i]);
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++)
        if (key->kind == KIND_POOL && key->type == METADATA_DELETIONS)
            with_string(map_at(patch, "metadata.annotations"), key->name, NULL);
    order_patch(orders, to->venue, API_MACHINE_DEPLOYMENT, to->venue->pools[pool], patch,
                ACTOR_USER);
}

static void order_taints(GPtrArray *orders, const Translation *to, const Change *change,
                         const char *name) {
    static const char *const effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute"};
    const Node *before = as_node(change->before), *after = as_node(change->after);
    for (Taints left = before->spec.taints ^ after->spec.taints; left != 0; left &= left - 1) {
        Taint taint = first_taint(left);
        const char *value = to->spec->taint_values[taint];
        g_autoptr(GString) text = g_string_new(to->spec->taint_keys[taint]);
        if (node_has_taint(after, taint) && taint == TAINT_TO_BE_DELETED)
            g_string_append_printf(
                text, "=%lld",
                (long long)(wall_time_of_stamp(to, after->spec.to_be_deleted_at) / SECOND));
        else if (node_has_taint(after, taint) && value != NULL && *value != '\0')
            g_string_append_printf(text, "=%s", value);
        g_string_append_printf(text, ":%s%s", effects[taint_effect(to->spec, taint)],
                               node_has_taint(after, taint) ? "" : "-");
        GPtrArray *words = begin(orders, to->venue, "taint", API_NODE, name, change->actor);
        words_add(words, "--overwrite", NULL);
        end(words, "--", text->str);
    }
}

static void order_conditions(GPtrArray *orders, const Translation *to, const Change *change,
                             const char *name, Time now) {
    static const char *const statuses[] = {NULL, "True", "False", "Unknown"};
    for (ConditionType type = 0; type < CONDITION_CAPACITY; type++) {
        ConditionStatus status = condition_status(&as_node(change->after)->status.conditions, type);
        if (status == condition_status(&as_node(change->before)->status.conditions, type))
            continue;
        g_autoptr(Doc) patch = doc_new(DOC_MAP);
        g_autofree char *time = stamp_text(to, stamp_at(now));
        Doc *entry = doc_append(doc_set(map_at(patch, "status"), "conditions", doc_new(DOC_LIST)),
                                with_string(NULL, "type", to->spec->condition_types[type]));
        if (status == STATUS_ABSENT)
            with_string(entry, "$patch", "delete");
        else
            with_string(with_string(entry, "status", statuses[status]), "lastTransitionTime", time);
        order_patch(orders, to->venue, API_NODE, name, patch, change->actor);
    }
}

void order_change(GPtrArray *orders, const Translation *to, const Change *change, Time now) {
    const Object *before = change->before, *after = change->after;
    ApiKind kind = api_kind_modelled_as(change->kind);
    if (kind > API_NODE || before == NULL)
        return;
    NameText name = name_text(to->spec, change->kind, change->name);
    if (after == NULL || after->deleted != before->deleted) {
        order_deletion(orders, to->venue, kind, name.text, change->actor);
        return;
    }
    g_autoptr(Doc) patch = doc_new(DOC_MAP);
    diff_metadata(patch, to, before, after);
    if (kind == API_MACHINE_DEPLOYMENT) {
        diff_deployment(patch, to, change->name.owner, &as_pool(before)->spec,
                        &as_pool(after)->spec);
    } else if (kind == API_MACHINE_SET) {
        diff_deployment(patch, to, change->name.owner, &as_machineset(before)->spec,
                        &as_machineset(after)->spec);
    } else if (kind == API_NODE) {
        order_taints(orders, to, change, name.text);
        order_conditions(orders, to, change, name.text, now);
        if (as_node(before)->spec.unschedulable != as_node(after)->spec.unschedulable)
            write_setting(patch, (Setting){"spec", "unschedulable", AS_BOOLEAN,
                                           as_node(after)->spec.unschedulable ? 1 : UNSET});
    }
    order_patch(orders, to->venue, kind, name.text, patch, change->actor);
}
