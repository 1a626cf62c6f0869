#include "cluster/manifests/manifest.h"

#include <inttypes.h>
#include <string.h>

#include "lang/yaml/syntax.h"
#include "model/objects/field.h"

// What is left of the path after this key, or NULL if it starts with another.
static const char *after_key(const char *path, const char *key) {
    for (; *key != '\0'; key++, path++)
        if (*key != *path || *key == '.')
            return NULL;
    return *path == '\0' ? path : *path == '.' ? path + 1 : NULL;
}

static const Doc *follow(const Doc *object, const char *path) {
    while (object != NULL && *path != '\0') {
        const Doc *map = object;
        object = NULL;
        for (guint i = 0; map->type == DOC_MAP && i < map->count && object == NULL; i++) {
            const char *rest = after_key(path, map->items[i]->key);
            if (rest != NULL) {
                object = map->items[i];
                path = rest;
            }
        }
    }
    return object;
}

static const Doc *unless_null(const Doc *doc) {
    return doc != NULL && doc->type != DOC_NULL ? doc : NULL;
}

static const char *text_of(const Doc *doc) {
    return doc != NULL ? doc->text : "";
}

const Doc *field_at(const Doc *object, const char *path) {
    return unless_null(follow(object, path));
}

bool has_field(const Doc *object, const char *path) {
    return follow(object, path) != NULL;
}

const char *text_at(const Doc *object, const char *path) {
    return text_of(follow(object, path));
}

bool is_text_at(const Doc *object, const char *path, const char *text) {
    return strcmp(text_at(object, path), text) == 0;
}

// Kubernetes reads YAML 1.1.
bool is_true_at(const Doc *object, const char *path) {
    static const char *const truths[] = {"true", "yes", "y", "on", NULL};
    const char *text = text_at(object, path);
    for (const char *const *truth = truths; *text != '\0' && *truth != NULL; truth++)
        if (g_ascii_strcasecmp(text, *truth) == 0)
            return true;
    return false;
}

int32_t count_at(const Doc *object, const char *path, int32_t fallback, GError **error) {
    const Doc *field = field_at(object, path);
    gint64 count = fallback;
    if (field != NULL && !g_ascii_string_to_signed(field->text, 10, 0, INT32_MAX, &count, NULL))
        fail_at(error, field, "%s must be a whole number from 0, such as 3, but here is '%s'",
                field->key, field->text);
    return (int32_t)count;
}

static int64_t quantity_of(const Doc *field, int64_t scale, GError **error) {
    int64_t amount = 0;
    const char *problem = field != NULL ? parse_quantity(field->text, scale, &amount) : NULL;
    if (problem != NULL)
        fail_at(error, field, "'%s' %s", field->text, problem);
    return MIN(amount, MAX_QUANTITY);
}

Resources resources_at(const Doc *object, const char *path, GError **error) {
    const Doc *map = field_at(object, path);
    return (Resources){quantity_of(field_at(map, "cpu"), 1000, error),
                       quantity_of(field_at(map, "memory"), 1, error)};
}

const char *name_of(const Doc *object) {
    return text_at(object, "metadata.name");
}

const char *namespace_of(const Doc *object) {
    return text_at(object, "metadata.namespace");
}

const char *label_of(const Doc *object, const char *key) {
    return text_of(doc_get(follow(object, "metadata.labels"), key));
}

const Doc *annotation_of(const Doc *object, const char *key) {
    return unless_null(doc_get(follow(object, "metadata.annotations"), key));
}

const Doc *owner_of(const Doc *object) {
    const Doc *owners = field_at(object, "metadata.ownerReferences");
    FOR_EACH_ITEM (owner, owners)
        if (is_true_at(owner, "controller"))
            return owner;
    return items_of(owners) != NULL ? owners->items[0] : NULL;
}

const Doc *condition_of(const Doc *object, const char *type) {
    FOR_EACH_ITEM (condition, field_at(object, "status.conditions"))
        if (is_text_at(condition, "type", type))
            return condition;
    return NULL;
}

WallTime wall_time_of(const char *text) {
    g_autoptr(GDateTime) time = *text != '\0' ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    return time == NULL ? 0
                        : MAX(0, g_date_time_to_unix(time) * SECOND +
                                     g_date_time_get_microsecond(time) / 1000);
}

WallTime time_at(const Doc *object, const char *path) {
    return wall_time_of(text_at(object, path));
}

WallTime created_at(const Doc *object) {
    return time_at(object, "metadata.creationTimestamp");
}

// A pod's timestamp lies ahead by its grace period.
WallTime deleted_at(const Doc *object) {
    WallTime due = time_at(object, "metadata.deletionTimestamp");
    Duration grace = count_at(object, "metadata.deletionGracePeriodSeconds", UNSET, NULL);
    if (grace == UNSET)
        grace = is_text_at(object, "kind", "Pod")
                    ? count_at(object, "spec.terminationGracePeriodSeconds", 30, NULL)
                    : 0;
    return MAX(0, due - grace * SECOND);
}

// Kubernetes writes every time in UTC and to the second, so the greatest text is the latest.
static const char *later_text(const char *text, const Doc *object, const char *path) {
    const char *other = text_at(object, path);
    return strcmp(other, text) > 0 ? other : text;
}

// The API server's own stamps are best, since a node's clock may be wrong.
WallTime latest_stamp(const Doc *object) {
    const Doc *managers = field_at(object, "metadata.managedFields");
    const char *text = text_at(object, "metadata.creationTimestamp");
    FOR_EACH_ITEM (manager, managers)
        text = later_text(text, manager, "time");
    if (items_of(managers) == NULL || !has_field(managers->items[0], "time")) {
        text = later_text(text, object, "status.currentStatus.lastUpdateTime");
        text = later_text(text, object, "status.lastOperation.lastUpdateTime");
        FOR_EACH_ITEM (condition, field_at(object, "status.conditions"))
            text = later_text(later_text(text, condition, "lastHeartbeatTime"), condition,
                              "lastTransitionTime");
    }
    WallTime written = wall_time_of(text), renewed = time_at(object, "spec.renewTime"),
             deleted = is_deleting(object) ? deleted_at(object) : 0;
    return MAX(written, MAX(renewed, deleted));
}

Doc *with_text(Doc *map, const char *key, const char *text) {
    map = map != NULL ? map : doc_new(DOC_MAP);
    doc_set(map, key, doc_new_text(text));
    return map;
}

Doc *with_count(Doc *map, const char *key, int64_t count) {
    char text[24];
    g_snprintf(text, sizeof text, "%" PRId64, count);
    return with_text(map, key, text);
}

Doc *with_duration(Doc *map, const char *key, Duration duration) {
    return with_text(map, key, duration_text(duration).text);
}

Doc *ensure_map(Doc *map, const char *key) {
    Doc *present = doc_get(map, key);
    return present != NULL && present->type == DOC_MAP ? present
                                                       : doc_set(map, key, doc_new(DOC_MAP));
}

Doc *resources_to_doc(Resources resources) {
    static const char *const units[] = {"", "Ki", "Mi", "Gi"};
    if (resources.millicores == 0 && resources.bytes == 0)
        return NULL;
    Doc *map = doc_new(DOC_MAP);
    size_t unit = 0;
    for (; resources.bytes % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        resources.bytes /= 1024;
    if (resources.millicores % 1000 != 0)
        doc_set(map, "cpu", doc_new_printf("%" PRId64 "m", resources.millicores));
    else if (resources.millicores > 0)
        doc_set(map, "cpu", doc_new_printf("%" PRId64, resources.millicores / 1000));
    if (resources.bytes > 0)
        doc_set(map, "memory", doc_new_printf("%" PRId64 "%s", resources.bytes, units[unit]));
    return map;
}

void copy_field(Doc *map, const char *key, const Doc *value) {
    if (value != NULL)
        doc_set(map, key, doc_copy(value))->key_place = value->place;
}

void copy_amount(Doc *map, const char *key, const Doc *value) {
    copy_field(map, key, value);
    if (value != NULL)
        doc_get(map, key)->quoted = false;
}
