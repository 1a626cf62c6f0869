// A node's conditions, of which its Machine keeps a copy, and the preserve annotation that both
// have.
#ifndef MODEL_OBJECTS_CONDITIONS_H
#define MODEL_OBJECTS_CONDITIONS_H

#include "model/objects/object.h"

typedef enum BYTE_SIZED {
    CONDITION_READY,
    CONDITION_KERNEL_DEADLOCK,
    CONDITION_READONLY_FILESYSTEM,
    CONDITION_DISK_PRESSURE,
    CONDITION_NETWORK_UNAVAILABLE,
    CONDITION_TERMINATING,
    CONDITION_PRESERVED,
    CONDITION_IN_PLACE_UPDATE,
    CONDITION_FIRST_CUSTOM, // from here on, the scenario's own: see ClusterSpec
    CONDITION_CAPACITY = 63
} ConditionType;

typedef int64_t ConditionTypes __attribute__((aligned(4))); // a set, which fits a Value or a flag
#define CONDITION_BIT(type) ((ConditionTypes)1 << (type))

typedef enum { STATUS_ABSENT, STATUS_TRUE, STATUS_FALSE, STATUS_UNKNOWN } ConditionStatus;

// The reason on the InPlaceUpdate condition.
typedef enum BYTE_SIZED {
    IN_PLACE_NONE,
    IN_PLACE_CANDIDATE,
    IN_PLACE_SELECTED,
    IN_PLACE_DRAINED,
    IN_PLACE_READY,
    IN_PLACE_SUCCESSFUL,
    IN_PLACE_FAILED
} InPlaceReason;

// What the message on the Preserved condition says of the drain.
typedef enum BYTE_SIZED {
    PRESERVED_UNDRAINED,
    PRESERVED_DRAINED,
    PRESERVED_DRAIN_FAILED
} PreservedDrain;

// The value of node.machine.sapcloud.io/preserve.
typedef enum BYTE_SIZED {
    PRESERVE_ABSENT,
    PRESERVE_EMPTY,
    PRESERVE_NOW,
    PRESERVE_WHEN_FAILED,
    PRESERVE_AUTO,
    PRESERVE_FALSE,
    PRESERVE_FIRST_INVALID, // from here on, the scenario's own: see ClusterSpec
    PRESERVE_CAPACITY = 32
} Preserve;

BEGIN_UNPADDED
typedef struct {
    Stamp ready_since; // lastTransitionTime, where a controller reads it
    Stamp readonly_since;
    Stamp in_place_since;
    ConditionTypes present;
    ConditionTypes true_types;
    ConditionTypes false_types;
    InPlaceReason in_place;
    PreservedDrain preserved_drain;
    uint8_t spare[6];
} Conditions;
END_UNPADDED

static inline ConditionStatus condition_status(const Conditions *conditions, ConditionType type) {
    ConditionTypes bit = CONDITION_BIT(type);
    if ((conditions->present & bit) == 0)
        return STATUS_ABSENT;
    if ((conditions->true_types & bit) != 0)
        return STATUS_TRUE;
    return (conditions->false_types & bit) != 0 ? STATUS_FALSE : STATUS_UNKNOWN;
}

void condition_set(Conditions *conditions, ConditionType type, ConditionStatus status, Stamp now);
void condition_set_in_place(Conditions *conditions, InPlaceReason reason, Stamp now);

static inline bool preserve_is_blank(Preserve value) {
    return value == PRESERVE_ABSENT || value == PRESERVE_EMPTY;
}

static inline bool preserve_is_positive(Preserve value) {
    return value == PRESERVE_NOW || value == PRESERVE_WHEN_FAILED || value == PRESERVE_AUTO;
}

static inline bool preserve_is_valid(Preserve value) {
    return preserve_is_positive(value) || value == PRESERVE_FALSE;
}

// As Go compares two map values: a missing key reads as "".
static inline bool preserve_equal(Preserve a, Preserve b) {
    return a == b || (preserve_is_blank(a) && preserve_is_blank(b));
}

#endif
