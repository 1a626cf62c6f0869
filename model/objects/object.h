// What all API objects have in common.
//
// An object is a small plain struct, copied by value: `meta`, then `labels`,
// `annotations`, `spec` and `status`. The API server compares parts byte by byte, so no object may
// have padding; the compiler enforces that between BEGIN_UNPADDED and END_UNPADDED. Whatever an
// object points to is immutable and lasts for the whole run.
#ifndef MODEL_OBJECTS_OBJECT_H
#define MODEL_OBJECTS_OBJECT_H

#include "model/objects/actor.h"
#include "model/objects/name.h"
#include "sim/clock.h"

#define BEGIN_UNPADDED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define END_UNPADDED _Pragma("GCC diagnostic pop")

// An API timestamp: whole Unix seconds. Rounding to seconds is behind several races.
typedef uint32_t Stamp;
#define NO_STAMP ((Stamp)0)
#define STAMP_AT_START ((Stamp)946684800) // 2000-01-01T00:00:00Z
#define STAMP_UNREADABLE UINT32_MAX       // an annotation that is not RFC 3339

static inline Stamp stamp_at(Time time) {
    return (Stamp)((time + (Time)STAMP_AT_START * SECOND) / SECOND);
}

static inline Time stamp_time(Stamp stamp) {
    return ((Time)stamp - STAMP_AT_START) * SECOND;
}

static inline bool stamp_is_time(Stamp stamp) {
    return stamp != NO_STAMP && stamp != STAMP_UNREADABLE;
}

// A digest of the labels and annotations that no controller reads. Changing one still makes a
// version, and so an event or a conflict.
typedef uint32_t MetadataDigest;

// intstr.IntOrString
typedef struct {
    int32_t value;
    int32_t percent; // 1 or 0; a bool would leave padding
} IntOrPercent;

typedef enum { ROUND_DOWN, ROUND_UP } Rounding;

static inline int32_t scaled_value(IntOrPercent amount, int32_t total, Rounding rounding) {
    if (!amount.percent)
        return amount.value;
    return (int32_t)(((int64_t)amount.value * total + (rounding == ROUND_UP ? 99 : 0)) / 100);
}

BEGIN_UNPADDED
typedef struct {
    Name name;
    uint32_t version; // resourceVersion
    uint32_t generation;
    Stamp created;
    Stamp deleted; // deletionTimestamp; on a pod, when it began to terminate
    MetadataDigest other_metadata;
    Kind kind;
    bool finalizer;
    Actor writer;  // of this version; for checks and explanations, never for controllers
    Actor deleter; // likewise
} Object;
END_UNPADDED

#endif
