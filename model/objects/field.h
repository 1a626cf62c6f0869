// The fields of objects: the one vocabulary of triggers, expectations, rules, results and plots.
#ifndef MODEL_OBJECTS_FIELD_H
#define MODEL_OBJECTS_FIELD_H

#include <glib.h>

#include "model/objects/store.h"

typedef enum {
    VALUE_BOOLEAN,
    VALUE_COUNT,
    VALUE_WORD, // an index into the field's `words`
    VALUE_ACTOR,
    VALUE_PRESERVE,
    VALUE_STAMP,      // reads as the time since the start, or as "" if unset
    VALUE_NAME,       // of an object of the field's `named` kind, or of none
    VALUE_TAINTS,     // a set
    VALUE_CONDITIONS, // a set
    VALUE_DELETIONS
} ValueType;

typedef union {
    int64_t number;
    const DeletionList *deletions; // for VALUE_DELETIONS
} Value;

// What a value means to a reader. Timelines, explanations and comparisons all go by these.
typedef enum {
    SENSE_NOTICED = 1 << 0, // by a cluster's user, so that runs that differ in it part
    SENSE_ROUTINE = 1 << 1, // bookkeeping
    SENSE_DERIVED = 1 << 2, // it follows from other changes, as a status count does
    SENSE_CLOSED = 1 << 3,  // it keeps pods off the node
    SENSE_DRAIN_DUE = 1 << 4,
    SENSE_DRAINED = 1 << 5,
    SENSE_FAILED = 1 << 6,
    SENSE_MARKED = 1 << 7, // it goes first in a scale-down
    SENSE_PRESERVED = 1 << 8
} Sense;

typedef uint16_t Senses; // a set

typedef struct {
    const char *value; // as results spell it; of a set, one member
    Senses senses;
} ValueSense;

typedef struct {
    const char *name;
    // The object need not be in the store, which serves fields that count other objects.
    Value (*read)(const Store *store, const Object *object);
    const char *meaning;
    ValueType type;
    bool stored;     // whether its changes are rows of a run's results
    bool truth_only; // no controller can know it, so no rule may use it
    Value fallback;
    const char *const *words;
    uint32_t word_count;
    Kind named;
    Kinds counted;                  // the other kinds whose changes move it
    Senses senses;                  // of every value
    const ValueSense *value_senses; // ends with a zeroed row; or NULL
    uint16_t offset, size;          // of the member that field_write sets; 0 if it is read-only
} Field;

typedef struct {
    const Field *items; // `exists` comes first
    size_t count;
} Fields;

Fields fields_of(Kind kind);
const Field *field_find(Kind kind, const char *name); // NULL if there is none

// An absent object has every field's default.
static inline Value field_read(const Field *field, const Store *store, const Object *object) {
    return object != NULL ? field->read(store, object) : field->fallback;
}

// Only where the field has a `size`.
void field_write(const Field *field, Object *object, Value value);

// Of a value as results spell it.
Senses field_senses(const Field *field, const char *value);

// A VALUE_NAME. Zero is no name.
static inline Value value_of_name(Name name) {
    return (Value){((int64_t)name.owner + 1) << 32 | name.number};
}

static inline Name value_name(Value value) {
    return (Name){(uint32_t)(value.number >> 32) - 1, (uint32_t)value.number};
}

// Recordings, and so the `taints` field, leave these out.
static inline bool taint_is_kubernetes(const ClusterSpec *spec, Taint taint) {
    return taint < TAINT_TO_BE_DELETED ||
           (taint >= TAINT_FIRST_CUSTOM &&
            g_str_has_prefix(spec->taint_keys[taint], "node.kubernetes.io/"));
}

bool value_equal(const Field *field, Value a, Value b);

// For a field of VALUE_WORD, VALUE_ACTOR or VALUE_PRESERVE.
const char *value_word(const ClusterSpec *spec, const Field *field, Value value);

// As results and recordings spell it.
void value_append(GString *out, const ClusterSpec *spec, const Field *field, Value value);

typedef struct {
    char text[32];
} DurationText;

// In Go's syntax, as short as it goes: 1h30m, 1m0.5s, 200ms, 0s.
DurationText duration_text(Duration duration);

// Whether an object of one kind has one of the other, as a machine has a node, a set and a pool.
bool kinds_are_related(Kind from, Kind to);

// That object's name. False if only a Machine could tell, and the store lacks that.
bool related_name(const Store *store, const Object *from, Kind to, Name *name);

// The object itself; NULL if the store lacks it.
const Object *store_related(const Store *store, const Object *from, Kind to);

#endif
