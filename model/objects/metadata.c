#include "model/objects/metadata.h"

#include <glib.h>
#include <string.h>

// clang-format off
#define NODE_MCM(key) key, "node.machine.sapcloud.io/" key
#define DEPLOYMENT(key) key, "deployment.kubernetes.io/" key
#define SCALER_TIME "scaler-time", "machine.sapcloud.io/last-deployment-replica-change-by-scaler-time"
#define ANNOTATION(kind, type, member) KIND_##kind, METADATA_ANNOTATION, METADATA_##type, offsetof(AnyObject, member)
#define LABEL(kind, type, member) KIND_##kind, METADATA_LABEL, METADATA_##type, offsetof(AnyObject, member)

static const MetadataKey keys[] = {
    {NODE_MCM("preserve"), ANNOTATION(MACHINE, PRESERVE, machine.annotations.preserve), NULL},
    {"last-applied-preserve", "node.machine.sapcloud.io/last-applied-node-preserve-value", ANNOTATION(MACHINE, PRESERVE, machine.annotations.last_applied_preserve), NULL},
    {"priority", "machinepriority.machine.sapcloud.io", ANNOTATION(MACHINE, PRIORITY, machine.annotations.priority), NULL},
    {"marked-at", "machine.sapcloud.io/marked-for-deletion-time", ANNOTATION(MACHINE, STAMP, machine.annotations.marked_at), NULL},
    {NODE_MCM("effective-creation-timeout"), ANNOTATION(MACHINE, SECONDS, machine.annotations.effective_creation_seconds), NULL},
    {"trigger-deletion", "node.machine.sapcloud.io/trigger-deletion-by-mcm", ANNOTATION(MACHINE, FLAG, machine.annotations.trigger_deletion), "true"},
    {"force-deletion", "force-deletion", LABEL(MACHINE, BOOLEAN, machine.labels.force_deletion), NULL},
    {"force-drain", "force-drain", LABEL(MACHINE, FLAG, machine.labels.force_drain), "True"},
    {"node", "node", LABEL(MACHINE, PRESENCE, machine.labels.has_node), NULL},
    {NODE_MCM("update-result"), LABEL(MACHINE, FLAG, machine.labels.update_successful), "successful"},
    {NODE_MCM("preserve"), ANNOTATION(NODE, PRESERVE, node.annotations.preserve), NULL},
    {"scale-down-disabled", "cluster-autoscaler.kubernetes.io/scale-down-disabled", ANNOTATION(NODE, FLAG, node.annotations.scale_down_disabled), "true"},
    {"scale-down-disabled-by-mcm", "cluster-autoscaler.kubernetes.io/scale-down-disabled-by-mcm", ANNOTATION(NODE, PRESENCE, node.annotations.scale_down_disabled_by_mcm), NULL},
    {NODE_MCM("not-managed-by-mcm"), ANNOTATION(NODE, PRESENCE, node.annotations.not_managed), NULL},
    {"machine-name", "node.gardener.cloud/machine-name", LABEL(NODE, PRESENCE, node.labels.has_machine_name), NULL},
    {NODE_MCM("candidate-for-update"), LABEL(NODE, PRESENCE, node.labels.update_candidate), NULL},
    {NODE_MCM("selected-for-update"), LABEL(NODE, PRESENCE, node.labels.update_selected), NULL},
    {NODE_MCM("update-result"), LABEL(NODE, RESULT, node.labels.update_result), NULL},
    {"trigger-deletion", "node.machine.sapcloud.io/trigger-deletion-by-mcm", ANNOTATION(POOL, DELETIONS, pool.annotations.shared.trigger_deletion), NULL},
    {SCALER_TIME, ANNOTATION(POOL, STAMP, pool.annotations.shared.scaler_time), NULL},
    {NODE_MCM("effective-creation-timeout"), ANNOTATION(POOL, SECONDS, pool.annotations.shared.effective_creation_seconds), NULL},
    {DEPLOYMENT("revision"), ANNOTATION(POOL, COUNT, pool.annotations.revision), NULL},
    {"unfreeze", "safety.machine.sapcloud.io/unfreeze", ANNOTATION(POOL, FLAG, pool.annotations.unfreeze), "True"},
    {"freeze", "freeze", LABEL(POOL, FLAG, pool.labels.frozen), "True"},
    {SCALER_TIME, ANNOTATION(MACHINESET, STAMP, machineset.annotations.shared.scaler_time), NULL},
    {DEPLOYMENT("revision"), ANNOTATION(MACHINESET, COUNT, machineset.annotations.revision), NULL},
    {DEPLOYMENT("desired-replicas"), ANNOTATION(MACHINESET, COUNT, machineset.annotations.desired_replicas), NULL},
    {DEPLOYMENT("max-replicas"), ANNOTATION(MACHINESET, COUNT, machineset.annotations.max_replicas), NULL},
    {"prefer-no-schedule", "deployment.machine.sapcloud.io/prefer-no-schedule", ANNOTATION(MACHINESET, PRESENCE, machineset.annotations.nodes_tainted), NULL},
    {"unfreeze", "safety.machine.sapcloud.io/unfreeze", ANNOTATION(MACHINESET, FLAG, machineset.annotations.unfreeze), "True"},
    {"freeze", "freeze", LABEL(MACHINESET, FLAG, machineset.labels.frozen), "True"},
    {NODE_MCM("scale-up-disabled"), LABEL(MACHINESET, FLAG, machineset.annotations.scale_up_disabled), "true"},
};
// clang-format on

MetadataKeys metadata_keys(void) {
    return (MetadataKeys){keys, COUNT_OF(keys)};
}

const MetadataKey *metadata_find(Kind kind, MetadataMap map, const char *name) {
    for (const MetadataKey *key = keys; key < keys + COUNT_OF(keys); key++)
        if (key->kind == kind && key->map == map && strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

Stamp stamp_parse(const char *text) {
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    if (time == NULL || strlen(text) < strlen("2000-01-01T00:00:00Z") ||
        text[strlen("2000-01-01")] != 'T')
        return STAMP_UNREADABLE;
    return (Stamp)CLAMP(g_date_time_to_unix(time), 1, STAMP_UNREADABLE - 1);
}

static int64_t number_or(const char *text, int32_t fallback) {
    gint64 number = 0;
    return g_ascii_string_to_signed(text, 10, INT32_MIN, INT32_MAX, &number, NULL) ? number
                                                                                   : fallback;
}

static int64_t parse_number(const MetadataKey *key, const char *text) {
    static const char *const truths[] = {"1", "t", "T", "TRUE", "true", "True", NULL};
    switch (key->type) {
    case METADATA_FLAG:
        return strcmp(text, key->truth) == 0;
    case METADATA_BOOLEAN:
        return g_strv_contains(truths, text);
    case METADATA_COUNT:
        return number_or(text, 0);
    case METADATA_PRIORITY:
        return number_or(text, PRIORITY_DEFAULT);
    case METADATA_STAMP:
        return stamp_parse(text);
    case METADATA_RESULT:
        if (strcmp(text, "successful") == 0)
            return UPDATE_RESULT_SUCCESSFUL;
        return strcmp(text, "failed") == 0 ? UPDATE_RESULT_FAILED : UPDATE_RESULT_NONE;
    default:
        assert(key->type == METADATA_PRESENCE);
        return true;
    }
}

MetadataValue metadata_parse(const MetadataKey *key, const char *text) {
    return (MetadataValue){.present = true, .number = parse_number(key, text)};
}

void metadata_set(Object *object, const MetadataKey *key, MetadataValue value) {
    assert(object->kind == key->kind);
    void *member = (char *)object + key->offset;
    switch (key->type) {
    case METADATA_PRIORITY:
        CONTAINER_OF(object, Machine, meta)->annotations.has_priority = value.present;
        *(int32_t *)member = value.present ? (int32_t)value.number : PRIORITY_DEFAULT;
        break;
    case METADATA_PRESERVE:
        *(Preserve *)member = (Preserve)value.number;
        break;
    case METADATA_COUNT:
    case METADATA_STAMP:
    case METADATA_SECONDS:
        *(uint32_t *)member = (uint32_t)value.number;
        break;
    case METADATA_RESULT:
        *(UpdateResult *)member = (UpdateResult)value.number;
        break;
    case METADATA_DELETIONS:
        *(const DeletionList **)member = value.deletions;
        break;
    default:
        *(bool *)member = value.number != 0;
    }
}

static MetadataValue present_unless_zero(int64_t number) {
    return (MetadataValue){.present = number != 0, .number = number};
}

MetadataValue metadata_get(const Object *object, const MetadataKey *key) {
    assert(object->kind == key->kind);
    const void *member = (const char *)object + key->offset;
    switch (key->type) {
    case METADATA_PRIORITY:
        return (MetadataValue){.present = as_machine(object)->annotations.has_priority,
                               .number = *(const int32_t *)member};
    case METADATA_PRESERVE:
        return present_unless_zero(*(const Preserve *)member);
    case METADATA_COUNT:
    case METADATA_STAMP:
    case METADATA_SECONDS:
        return present_unless_zero(*(const uint32_t *)member);
    case METADATA_RESULT:
        return present_unless_zero(*(const UpdateResult *)member);
    case METADATA_DELETIONS: {
        const DeletionList *list = *(const DeletionList *const *)member;
        return (MetadataValue){.present = list != NULL, .deletions = list};
    }
    default:
        return present_unless_zero(*(const bool *)member);
    }
}
