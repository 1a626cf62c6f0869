#include "cluster/manifests/manifest.h"

#include <inttypes.h>
#include <string.h>

#include "lang/yaml/syntax.h"

static const Doc *follow(const Doc *object, const char *path) {
    while (object != NULL && *path != '\0') {
        char key[64];
        size_t length = strcspn(path, ".");
        g_strlcpy(key, path, MIN(length + 1, sizeof key));
        object = doc_get(object, key);
        path += length + (path[length] == '.');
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

// Kubernetes reads YAML 1.1.
bool is_true_at(const Doc *object, const char *path) {
    static const char *const truths[] = {"true", "yes", "y", "on", NULL};
    g_autofree char *text = g_ascii_strdown(text_at(object, path), -1);
    return g_strv_contains(truths, text);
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

const char *condition_of(const Doc *object, const char *type) {
    FOR_EACH_ITEM (condition, field_at(object, "status.conditions"))
        if (strcmp(text_at(condition, "type"), type) == 0)
            return text_at(condition, "status");
    return "";
}

int64_t seconds_of(const char *time) {
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(time, NULL);
    return parsed != NULL ? MAX(0, g_date_time_to_unix(parsed)) : 0;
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
