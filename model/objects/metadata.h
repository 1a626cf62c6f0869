// The labels and annotations that controllers read, each with the typed member that holds it. Steps
// and manifests both go through this one table.
#ifndef MODEL_OBJECTS_METADATA_H
#define MODEL_OBJECTS_METADATA_H

#include "model/objects/kinds.h"

typedef enum { METADATA_ANNOTATION, METADATA_LABEL } MetadataMap;

// How upstream reads the text, and the type of the member.
typedef enum {
    METADATA_PRESENCE,  // bool
    METADATA_FLAG,      // bool: whether the text is exactly the key's `truth`
    METADATA_BOOLEAN,   // bool, by strconv.ParseBool
    METADATA_COUNT,     // int32_t or uint32_t
    METADATA_PRIORITY,  // int32_t
    METADATA_PRESERVE,  // Preserve
    METADATA_STAMP,     // Stamp, from RFC 3339
    METADATA_SECONDS,   // uint32_t, from a Go duration
    METADATA_RESULT,    // UpdateResult
    METADATA_DELETIONS, // const DeletionList *
} MetadataType;

typedef struct {
    const char *short_name; // for steps
    const char *name;
    Kind kind;
    MetadataMap map;
    MetadataType type;
    size_t offset; // in an AnyObject
    const char *truth;
} MetadataKey;

typedef struct {
    const MetadataKey *items;
    size_t count;
} MetadataKeys;

// Zeroed, it is the absence of the key.
typedef struct {
    bool present;
    int64_t number; // the member's value, for every type but the next
    const DeletionList *deletions;
} MetadataValue;

MetadataKeys metadata_keys(void);

// By its full name; NULL if no controller reads it there.
const MetadataKey *metadata_find(Kind kind, MetadataMap map, const char *name);

// What controllers make of a text, a malformed one included. A preserve value, a duration and a
// list of machines take a scenario's words: metadata_decode of the language reads all types.
MetadataValue metadata_parse(const MetadataKey *key, const char *text);

// `object` is of the key's kind.
void metadata_set(Object *object, const MetadataKey *key, MetadataValue value);
MetadataValue metadata_get(const Object *object, const MetadataKey *key);

// RFC 3339; STAMP_UNREADABLE for anything else.
Stamp stamp_parse(const char *text);

#endif
