#include "cluster/manifests/decode.h"

#include <string.h>

#include "cluster/manifests/authors.h"
#include "lang/metadata_values.h"
#include "lang/yaml/syntax.h"
#include "model/objects/words.h"

static guint hash_config(gconstpointer config) {
    return (guint)((const MachineConfig *)config)->drain_timeout;
}

static gboolean is_same_config(gconstpointer a, gconstpointer b) {
    return machine_config_equal(a, b);
}

Decoder decoder_new(Arena *arena, ClusterSpec *spec, WallTime origin) {
    return (Decoder){.reader = {.arena = arena, .spec = spec},
                     .origin = origin,
                     .templates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .configs = g_hash_table_new(hash_config, is_same_config)};
}

void decoder_clear(Decoder *decoder) {
    g_clear_pointer(&decoder->templates, g_hash_table_unref);
    g_clear_pointer(&decoder->configs, g_hash_table_unref);
    g_clear_error(&decoder->reader.error);
}

// Under the pool alone stands its highest number.
static uint32_t known_template(const Decoder *decoder, uint32_t pool, const char *name) {
    g_autofree char *key = g_strdup_printf("%u%s%s", pool, name ? " " : "", name ? name : "");
    return GPOINTER_TO_UINT(g_hash_table_lookup(decoder->templates, key));
}

void decoder_number_template(Decoder *decoder, uint32_t pool, const char *name, uint32_t number) {
    uint32_t highest = known_template(decoder, pool, NULL);
    g_hash_table_insert(decoder->templates, g_strdup_printf("%u %s", pool, name),
                        GUINT_TO_POINTER(number));
    g_hash_table_insert(decoder->templates, g_strdup_printf("%u", pool),
                        GUINT_TO_POINTER(MAX(highest, number)));
}

static uint32_t template_number(Decoder *decoder, uint32_t pool, const char *name) {
    uint32_t number = *name != '\0' ? known_template(decoder, pool, name) : 1;
    if (number == 0)
        decoder_number_template(decoder, pool, name,
                                number = known_template(decoder, pool, NULL) + 1);
    return number;
}

const char *template_name_of(const Doc *object) {
    return text_at(object, has_field(object, "spec.configuration") ? "spec.configuration.name"
                           : has_field(object, "spec.class")       ? "spec.class.name"
                                                             : "spec.template.spec.class.name");
}

static Stamp stamp_of(const Decoder *decoder, WallTime time) {
    return time != 0 ? stamp_at(CLAMP(time - decoder->origin, -MAX_DURATION, MAX_DURATION))
                     : NO_STAMP;
}

static Stamp stamp_in(const Decoder *decoder, const Doc *object, const char *path) {
    return stamp_of(decoder, time_at(object, path));
}

static Stamp shifted(const Decoder *decoder, Stamp unix_time) {
    return stamp_is_time(unix_time) ? stamp_of(decoder, (WallTime)unix_time * SECOND) : unix_time;
}

static MetadataValue decode_value(Decoder *decoder, const MetadataKey *key, const Doc *text) {
    MetadataValue value = metadata_decode(&decoder->reader, key, text);
    if (key->type == METADATA_STAMP)
        value.number = shifted(decoder, (Stamp)value.number);
    // The list is fresh from the reader's arena.
    DeletionList *list = (DeletionList *)value.deletions;
    for (size_t i = 0; list != NULL && i < list->count; i++) {
        list->entries[i].marked_at = shifted(decoder, list->entries[i].marked_at);
        list->entries[i].text = NULL;
    }
    return value;
}

static void decode_metadata(Decoder *decoder, const Doc *manifest, Object *object) {
    const Doc *maps[] = {[METADATA_ANNOTATION] = field_at(manifest, "metadata.annotations"),
                         [METADATA_LABEL] = field_at(manifest, "metadata.labels")};
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        const Doc *text = key->kind == object->kind ? doc_get(maps[key->map], key->name) : NULL;
        if (text != NULL)
            metadata_set(object, key, decode_value(decoder, key, text));
    }
    object->created = stamp_of(decoder, created_at(manifest));
    object->deleted =
        is_deleting(manifest) ? stamp_of(decoder, MAX(deleted_at(manifest), 1)) : NO_STAMP;
    object->finalizer =
        object->kind != KIND_POD && items_of(field_at(manifest, "metadata.finalizers")) != NULL;
}

// The index of the word, or 0.
#define WORD_OF(text, words) word_of((text), (words), COUNT_OF(words))

static unsigned word_of(const char *text, const char *const *words, size_t count) {
    for (unsigned i = 0; i < count; i++)
        if (words[i] != NULL && strcmp(words[i], text) == 0)
            return i;
    return 0;
}

static Duration duration_setting(const Doc *spec, const char *key) {
    Duration duration = UNSET;
    const Doc *field = field_at(spec, key);
    return field != NULL && parse_duration(field->text, &duration) == NULL
               ? CLAMP(duration, 0, MAX_DURATION)
               : UNSET;
}

static const MachineConfig *decode_config(Decoder *decoder, const Doc *spec) {
    MachineConfig config = MACHINE_CONFIG_UNSET;
    config.health_timeout = duration_setting(spec, "healthTimeout");
    config.creation_timeout = duration_setting(spec, "creationTimeout");
    config.drain_timeout = duration_setting(spec, "drainTimeout");
    config.preserve_timeout = duration_setting(spec, "machinePreserveTimeout");
    config.in_place_update_timeout = duration_setting(spec, "inPlaceUpdateTimeout");
    config.max_evict_retries = count_at(spec, "maxEvictRetries", UNSET, NULL);
    if (field_at(spec, "disableHealthTimeout") != NULL)
        config.disable_health_timeout = is_true_at(spec, "disableHealthTimeout");
    MachineConfig *kept = g_hash_table_lookup(decoder->configs, &config);
    if (kept == NULL) {
        *(kept = ARENA_NEW(decoder->reader.arena, MachineConfig)) = config;
        g_hash_table_add(decoder->configs, kept);
    }
    return kept;
}

void decode_int_or_percent(const Doc *field, IntOrPercent *bound) {
    Reader reader = {0};
    if (field != NULL)
        key_int_or_percent.read(&reader, field, &(Key){.name = field->key}, bound);
    g_clear_error(&reader.error);
}

static DeploymentSpec decode_deployment(Decoder *decoder, const Doc *manifest, uint32_t pool) {
    return (DeploymentSpec){
        .config = decode_config(decoder, field_at(manifest, "spec.template.spec")),
        .replicas = count_at(manifest, "spec.replicas", 0, NULL),
        .template_number = template_number(decoder, pool, template_name_of(manifest)),
        .auto_preserve_max = count_at(manifest, "spec.autoPreserveFailedMachineMax", 0, NULL)};
}

static ReplicaStatus decode_counts(const Doc *manifest) {
    return (ReplicaStatus){.replicas = count_at(manifest, "status.replicas", 0, NULL),
                           .ready = count_at(manifest, "status.readyReplicas", 0, NULL),
                           .available = count_at(manifest, "status.availableReplicas", 0, NULL)};
}

static void decode_pool(Decoder *decoder, const Doc *manifest, Pool *pool) {
    const PoolSpec *usual = &decoder->reader.spec->pools[pool->meta.name.owner];
    const Doc *strategy = field_at(manifest, "spec.strategy"),
              *bounds = usual->manager == MANAGER_MCO ? field_at(manifest, "spec")
                        : is_text_at(strategy, "type", "InPlaceUpdate")
                            ? field_at(strategy, "inPlaceUpdate")
                            : field_at(strategy, "rollingUpdate");
    pool->spec = decode_deployment(decoder, manifest, pool->meta.name.owner);
    pool->spec.paused = is_true_at(manifest, "spec.paused");
    pool->spec.max_surge = usual->max_surge;
    pool->spec.max_unavailable = usual->max_unavailable;
    decode_int_or_percent(field_at(bounds, "maxSurge"), &pool->spec.max_surge);
    decode_int_or_percent(field_at(bounds, "maxUnavailable"), &pool->spec.max_unavailable);
    pool->status.counts = decode_counts(manifest);
    pool->status.updated = count_at(manifest, "status.updatedReplicas", 0, NULL);
    if (usual->manager == MANAGER_MCO)
        pool->spec.replicas = count_at(manifest, "status.machineCount", usual->replicas, NULL);
}

static Conditions decode_conditions(const Decoder *decoder, const Doc *manifest) {
    static const char *const statuses[] = {"", "True", "False", "Unknown"};
    static const char *const reasons[] = {"",
                                          "CandidateForUpdate",
                                          "SelectedForUpdate",
                                          "DrainSuccessful",
                                          "ReadyForUpdate",
                                          "UpdateSuccessful",
                                          "UpdateFailed"};
    const char *const *types = decoder->reader.spec->condition_types;
    Conditions conditions = {0};
    FOR_EACH_ITEM (condition, field_at(manifest, "status.conditions")) {
        const char *name = text_at(condition, "type");
        ConditionType type = (ConditionType)word_of(name, types, CONDITION_CAPACITY);
        if (strcmp(types[type], name) != 0)
            continue;
        Stamp since = stamp_in(decoder, condition, "lastTransitionTime");
        since = since != NO_STAMP ? since : STAMP_AT_START;
        if (type == CONDITION_IN_PLACE_UPDATE)
            condition_set_in_place(
                &conditions, (InPlaceReason)WORD_OF(text_at(condition, "reason"), reasons), since);
        else
            condition_set(&conditions, type, WORD_OF(text_at(condition, "status"), statuses),
                          since);
    }
    return conditions;
}

// As triggerDeletionFlow reads it.
DeletionStep deletion_step_of(const Doc *machine) {
    static const char *const marks[NEXT_COUNT] = {
        [NEXT_GET_VM_STATUS] = "Now, getting VM Status",
        [NEXT_DRAIN] = "Initiate node drain",
        [NEXT_DELETE_ATTACHMENTS] = "Delete Volume Attachments",
        [NEXT_DELETE_VM] = "Initiate VM deletion",
        [NEXT_REMOVE_NODE_FINALIZER] = "Remove node finalizers",
        [NEXT_DELETE_NODE] = "Initiate node object deletion",
        [NEXT_REMOVE_FINALIZER] = "Initiate machine object finalizer removal"};
    const char *description = text_at(machine, "status.lastOperation.description");
    for (DeletionStep step = NEXT_GET_VM_STATUS; is_deleting(machine) && step < NEXT_COUNT; step++)
        if (strstr(description, marks[step]) != NULL)
            return step;
    return NEXT_NOTHING;
}

static void decode_machine(Decoder *decoder, const Doc *manifest, Machine *machine) {
    static const char *const types[] = {"",       "Create", "HealthCheck",
                                        "Delete", "Drain",  "InPlaceUpdate"};
    static const char *const states[] = {"", "Processing", "Failed", "Successful"};
    const Doc *operation = field_at(manifest, "status.lastOperation"),
              *current = field_at(manifest, "status.currentStatus");
    uint32_t pool = machine->meta.name.owner;
    Name set = {0};
    bool has_set = name_parse(decoder->reader.spec, KIND_MACHINESET,
                              text_at(owner_of(manifest), "name"), &set);
    machine->labels.set = has_set && set.owner == pool ? set.number : 1;
    machine->annotations.priority = PRIORITY_DEFAULT;
    machine->spec =
        (MachineSpec){.config = decode_config(decoder, field_at(manifest, "spec")),
                      .class_number = template_number(decoder, pool, template_name_of(manifest)),
                      .has_provider_id = field_at(manifest, "spec.providerID") != NULL};
    machine->status = (MachineStatus){
        .conditions = decode_conditions(decoder, manifest),
        .operation = {(OperationType)WORD_OF(text_at(operation, "type"), types),
                      (OperationState)WORD_OF(text_at(operation, "state"), states),
                      deletion_step_of(manifest),
                      (CloudCode)WORD_OF(text_at(operation, "errorCode"), cloud_code_words)},
        .operation_at = stamp_in(decoder, operation, "lastUpdateTime"),
        .updated_at = stamp_in(decoder, current, "lastUpdateTime"),
        .preserved_until = stamp_in(decoder, current, "preserveExpiryTime"),
        .phase = (Phase)WORD_OF(text_at(current, "phase"), phase_words)};
}

static void decode_taint(Decoder *decoder, const Doc *manifest, Node *node) {
    static const char *const effects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute"};
    ClusterSpec *spec = decoder->reader.spec;
    const char *key = text_at(manifest, "key"), *value = text_at(manifest, "value");
    Taint taint = (Taint)FIND_ROW(key, spec->taint_keys, TAINT_FIRST_CUSTOM);
    if (*key == '\0')
        return;
    if (taint == TAINT_FIRST_CUSTOM)
        taint = cluster_spec_taint(spec, g_intern_string(key), g_intern_string(value),
                                   WORD_OF(text_at(manifest, "effect"), effects));
    if (taint == TAINT_TO_BE_DELETED)
        node->spec.to_be_deleted_at = shifted(decoder, (Stamp)g_ascii_strtoull(value, NULL, 10));
    if (taint < TAINT_CAPACITY)
        node_set_taint(node, taint, true);
    else
        decoder->lost_taints++;
}

// VERB-CONFIG
static DrainVerb decode_drain(Decoder *decoder, const Doc *annotation, uint32_t pool,
                              uint16_t *config) {
    const char *text = text_at(annotation, ""), *dash = strchr(text, '-');
    if (dash == NULL)
        return DRAIN_VERB_NONE;
    *config = (uint16_t)template_number(decoder, pool, dash + 1);
    return g_str_has_prefix(text, "drain-") ? DRAIN_VERB_DRAIN : DRAIN_VERB_UNCORDON;
}

static McoAnnotations decode_mco(Decoder *decoder, const Doc *node, uint32_t pool) {
    const char *state = text_at(annotation_of(node, MCO_ANNOTATION("state")), "");
    McoAnnotations mco = {
        .current_config = (uint16_t)template_number(
            decoder, pool, text_at(annotation_of(node, MCO_ANNOTATION("currentConfig")), "")),
        .state = *state == '\0' || strcmp(state, "Done") == 0 ? DAEMON_DONE
                 : strcmp(state, "Working") == 0 || strcmp(state, "Rebooting") == 0
                     ? DAEMON_WORKING
                     : DAEMON_DEGRADED};
    mco.desired_config = (uint16_t)template_number(
        decoder, pool, text_at(annotation_of(node, MCO_ANNOTATION("desiredConfig")), ""));
    mco.desired_drain = decode_drain(decoder, annotation_of(node, MCO_ANNOTATION("desiredDrain")),
                                     pool, &mco.desired_drain_config);
    mco.applied_drain =
        decode_drain(decoder, annotation_of(node, MCO_ANNOTATION("lastAppliedDrain")), pool,
                     &mco.applied_drain_config);
    return mco;
}

static void decode_node(Decoder *decoder, const Doc *manifest, Node *node) {
    Name name = node->meta.name;
    *node = node_new(decoder->reader.spec, name);
    node->spec.taints = 0;
    FOR_EACH_ITEM (taint, field_at(manifest, "spec.taints"))
        decode_taint(decoder, taint, node);
    node->spec.unschedulable = is_true_at(manifest, "spec.unschedulable");
    node->spec.cordoned_by = node->spec.unschedulable ? author_of_cordon(manifest) : ACTOR_NOBODY;
    node->status.conditions = decode_conditions(decoder, manifest);
    if (!is_managed_by_mcm(decoder->reader.spec, name))
        node->annotations.mco = decode_mco(decoder, manifest, name.owner);
}

// An evicted pod stays Ready while it terminates, but serves no more.
static void decode_pod(const Decoder *decoder, const Doc *manifest, Pod *pod) {
    *pod = pod_new(decoder->reader.spec, pod->meta.name);
    if (!name_parse(decoder->reader.spec, KIND_NODE, text_at(manifest, "spec.nodeName"),
                    &pod->spec.node))
        pod->spec.node = (Name){0, 0};
    pod->status.running = pod->status.started = is_text_at(manifest, "status.phase", "Running");
    pod->status.ready =
        is_text_at(condition_of(manifest, "Ready"), "status", "True") && !is_deleting(manifest);
}

AnyObject decode(Decoder *decoder, const Doc *manifest, Kind kind, Name name) {
    AnyObject object;
    memset(&object, 0, sizeof object);
    object.meta = (Object){.name = name, .kind = kind};
    if (kind == KIND_POOL) {
        decode_pool(decoder, manifest, &object.pool);
    } else if (kind == KIND_MACHINESET) {
        object.machineset.spec = decode_deployment(decoder, manifest, name.owner);
        object.machineset.status.counts = decode_counts(manifest);
    } else if (kind == KIND_MACHINE) {
        decode_machine(decoder, manifest, &object.machine);
    } else if (kind == KIND_NODE) {
        decode_node(decoder, manifest, &object.node);
    } else {
        assert(kind == KIND_POD);
        decode_pod(decoder, manifest, &object.pod);
    }
    decode_metadata(decoder, manifest, &object.meta);
    return object;
}
