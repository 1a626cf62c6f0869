// Reading the fields of a Kubernetes object. What is absent reads as NULL, "" or the fallback.
//
// Readers with an error keep the first one, and may be called while it is set.
#ifndef CLUSTER_MANIFESTS_MANIFEST_H
#define CLUSTER_MANIFESTS_MANIFEST_H

#include "lang/yaml/document.h"
#include "model/objects/spec.h"

// Keeps sums over a cluster in range.
#define MAX_QUANTITY ((int64_t)1 << 43)

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define FOR_EACH_ITEM(item, list)                                                                  \
    for (const Doc *const *item##_at = items_of(list), *const *item##_end = items_end(list),       \
                          *item;                                                                   \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

static inline const Doc *const *items_of(const Doc *list) {
    return list != NULL && list->count > 0 ? (const Doc *const *)list->items : NULL;
}

static inline const Doc *const *items_end(const Doc *list) {
    return items_of(list) != NULL ? items_of(list) + list->count : NULL;
}

// A path is keys joined by dots. A null is absent, except to has_field.
const Doc *field_at(const Doc *object, const char *path);
bool has_field(const Doc *object, const char *path);
const char *text_at(const Doc *object, const char *path);
bool is_text_at(const Doc *object, const char *path, const char *text);
bool is_true_at(const Doc *object, const char *path);
int32_t count_at(const Doc *object, const char *path, int32_t fallback, GError **error);
Resources resources_at(const Doc *object, const char *path, GError **error);

const char *name_of(const Doc *object);
const char *namespace_of(const Doc *object);
const char *label_of(const Doc *object, const char *key);
const Doc *annotation_of(const Doc *object, const char *key);
const Doc *owner_of(const Doc *object); // its controller's reference
const Doc *condition_of(const Doc *object, const char *type);

static inline bool is_deleting(const Doc *object) {
    return field_at(object, "metadata.deletionTimestamp") != NULL;
}

// Keys that no allow-list has. `observe` puts the first on an object that is not there yet when its
// history starts, and the second, with a time, on one that goes in it.
#define LATER_KEY "later"
#define GOES_KEY "goes"

static inline bool is_later(const Doc *object) {
    return has_field(object, LATER_KEY);
}

// Milliseconds since 1970; 0 for none.
typedef Time WallTime;

WallTime wall_time_of(const char *text); // RFC 3339
WallTime time_at(const Doc *object, const char *path);
WallTime created_at(const Doc *object);
WallTime deleted_at(const Doc *object); // when that was asked for

// The object was last written no earlier than this.
WallTime latest_stamp(const Doc *object);

// {cpu, memory}, as people write them; NULL if both are 0.
Doc *resources_to_doc(Resources resources);

// Each returns the map, which is a new one in place of NULL.
Doc *with_text(Doc *map, const char *key, const char *text);
Doc *with_count(Doc *map, const char *key, int64_t count);
Doc *with_duration(Doc *map, const char *key, Duration duration);

// The map under the key, which takes the place of anything else there.
Doc *ensure_map(Doc *map, const char *key);

// Sets the key to a copy of the value, unless that is NULL. The copy keeps its place in the dump.
void copy_field(Doc *map, const char *key, const Doc *value);

// Likewise for a number or a percentage, which loses its quotes.
void copy_amount(Doc *map, const char *key, const Doc *value);

static inline Place place_of_doc(const Doc *doc) {
    return doc != NULL ? doc->place : (Place){0};
}

#define fail_at(error, doc, ...)                                                                   \
    input_error((error), INPUT_ERROR_INVALID, place_of_doc(doc), __VA_ARGS__)

#endif
