// Machines, and what stands behind one: its class, its VM and its bootstrap token.
#ifndef MODEL_OBJECTS_MACHINE_H
#define MODEL_OBJECTS_MACHINE_H

#include "model/objects/conditions.h"

#define UNSET (-1) // a setting that is left to the controller's flag

// MachineConfiguration. Each field may be UNSET.
typedef struct {
    Duration health_timeout;
    Duration creation_timeout;
    Duration drain_timeout;
    Duration preserve_timeout;
    Duration in_place_update_timeout;
    int64_t max_evict_retries;
    int64_t disable_health_timeout; // 1 for true
} MachineConfig;

#define MACHINE_CONFIG_UNSET                                                                       \
    { UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET }

bool machine_config_equal(const MachineConfig *a, const MachineConfig *b);

typedef enum BYTE_SIZED {
    PHASE_NONE,
    PHASE_PENDING,
    PHASE_AVAILABLE,
    PHASE_RUNNING,
    PHASE_TERMINATING,
    PHASE_UNKNOWN,
    PHASE_FAILED,
    PHASE_CRASH_LOOP,
    PHASE_IN_PLACE_UPDATING,
    PHASE_IN_PLACE_SUCCESSFUL,
    PHASE_IN_PLACE_FAILED,
    PHASE_COUNT
} Phase;

typedef enum BYTE_SIZED {
    OPERATION_NONE,
    OPERATION_CREATE,
    OPERATION_HEALTH_CHECK,
    OPERATION_DELETE,
    OPERATION_DRAIN,
    OPERATION_IN_PLACE_UPDATE
} OperationType;

typedef enum BYTE_SIZED {
    STATE_NONE,
    STATE_PROCESSING,
    STATE_FAILED,
    STATE_SUCCESSFUL
} OperationState;

// The deletion flow keeps its place in the last operation's description.
typedef enum BYTE_SIZED {
    NEXT_NOTHING,
    NEXT_GET_VM_STATUS,
    NEXT_DRAIN,
    NEXT_DELETE_ATTACHMENTS,
    NEXT_DELETE_VM,
    NEXT_REMOVE_NODE_FINALIZER,
    NEXT_DELETE_NODE,
    NEXT_REMOVE_FINALIZER,
    NEXT_COUNT
} DeletionStep;

// MCM's machine codes.
typedef enum BYTE_SIZED {
    CLOUD_OK,
    CLOUD_CANCELED,
    CLOUD_UNKNOWN,
    CLOUD_INVALID_ARGUMENT,
    CLOUD_DEADLINE_EXCEEDED,
    CLOUD_NOT_FOUND,
    CLOUD_ALREADY_EXISTS,
    CLOUD_PERMISSION_DENIED,
    CLOUD_RESOURCE_EXHAUSTED,
    CLOUD_FAILED_PRECONDITION,
    CLOUD_ABORTED,
    CLOUD_OUT_OF_RANGE,
    CLOUD_UNIMPLEMENTED,
    CLOUD_INTERNAL,
    CLOUD_UNAVAILABLE,
    CLOUD_DATA_LOSS,
    CLOUD_UNAUTHENTICATED,
    CLOUD_UNINITIALIZED,
    CLOUD_CODE_COUNT
} CloudCode;

enum { PRIORITY_DELETE_FIRST = 1, PRIORITY_DEFAULT = 3 };

BEGIN_UNPADDED

typedef struct {
    OperationType type;
    OperationState state;
    DeletionStep next;
    CloudCode error;
} Operation;

typedef struct {
    uint32_t set;  // the number of the MachineSet that owns it, as the template's hash tells
    bool has_node; // the `node` label
    bool force_deletion;
    bool force_drain;
    bool update_successful; // it has just changed sets in place
} MachineLabels;

typedef struct {
    int32_t priority;                    // PRIORITY_DEFAULT while the annotation is absent
    Stamp marked_at;                     // marked-for-deletion-time
    uint32_t effective_creation_seconds; // the effective-creation-timeout annotation; 0 if absent
    Preserve preserve;
    Preserve last_applied_preserve;
    bool has_priority;
    bool trigger_deletion; // trigger-deletion-by-mcm is "true", here on the Machine itself
} MachineAnnotations;

typedef struct {
    const MachineConfig *config;
    uint32_t class_number;
    bool has_provider_id;
    uint8_t spare[3];
} MachineSpec;

typedef struct {
    Conditions conditions;
    Operation operation;
    Stamp operation_at;
    Stamp updated_at;      // currentStatus.lastUpdateTime, from which the health timeout runs
    Stamp preserved_until; // preserveExpiryTime
    Phase phase;
    uint8_t spare[3];
} MachineStatus;

typedef struct {
    Object meta;
    MachineLabels labels;
    MachineAnnotations annotations;
    MachineSpec spec;
    MachineStatus status;
} Machine;

// Its number is that of the pool's template.
typedef struct {
    Object meta;
} MachineClass;

typedef struct {
    Object meta;
    struct {
        uint32_t pool; // by its tags: an orphan's name need not tell
    } spec;
} Vm;

typedef struct {
    Object meta;
} Token;

END_UNPADDED

static inline Name machine_set_name(const Machine *machine) {
    return (Name){machine->meta.name.owner, machine->labels.set};
}

static inline Name machine_class_name(const Machine *machine) {
    return (Name){machine->meta.name.owner, machine->spec.class_number};
}

static inline void machine_set_priority(Machine *machine, int32_t priority) {
    machine->annotations.priority = priority;
    machine->annotations.has_priority = true;
}

// IsMachineActive
static inline bool machine_is_active(const Machine *machine) {
    return machine->status.phase != PHASE_FAILED && machine->status.phase != PHASE_TERMINATING;
}

// IsMachineFailedOrTerminating
static inline bool machine_is_failed_or_deleting(const Machine *machine) {
    return machine->meta.deleted != NO_STAMP || machine->status.phase == PHASE_FAILED;
}

// Whether an expiry time is set, passed or not.
static inline bool machine_is_preserved(const Machine *machine) {
    return machine->status.preserved_until != NO_STAMP;
}

// Once a Node has had the preserve annotation, its value stands, even if that is none.
static inline bool machine_node_overrides(const Machine *machine, Preserve node_value) {
    return !preserve_is_blank(node_value) ||
           !preserve_is_blank(machine->annotations.last_applied_preserve);
}

// IsMachinePreservationExpired
static inline bool machine_preservation_expired(const Machine *machine, Time now) {
    return machine_is_preserved(machine) && stamp_time(machine->status.preserved_until) <= now;
}

#endif
