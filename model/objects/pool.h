// Pools and their machine sets.
#ifndef MODEL_OBJECTS_POOL_H
#define MODEL_OBJECTS_POOL_H

#include "model/objects/machine.h"

// One comma-separated entry of trigger-deletion-by-mcm.
typedef struct {
    Name machine;
    Stamp marked_at;  // NO_STAMP for a bare name; STAMP_UNREADABLE for a bad time
    bool extra_tilde; // more than one `~`
    const char *text; // as typed, if a scenario wrote it so; otherwise NULL
} DeletionEntry;

typedef struct {
    size_t count;
    DeletionEntry entries[];
} DeletionList;

static inline size_t deletion_list_size(size_t count) {
    return sizeof(DeletionList) + count * sizeof(DeletionEntry);
}

// Either may be NULL.
bool deletion_lists_equal(const DeletionList *a, const DeletionList *b);

// The reason on a deployment's Progressing condition.
typedef enum BYTE_SIZED {
    PROGRESS_ABSENT,
    PROGRESS_SET_CREATED,
    PROGRESS_SET_CREATE_FAILED,
    PROGRESS_SET_FOUND,
    PROGRESS_SET_UPDATED,
    PROGRESS_SET_AVAILABLE,
    PROGRESS_PAUSED,
    PROGRESS_RESUMED
} Progress;

// What the autoscaler is told of a pool. It leaves one alone whose max is UNSET.
typedef struct {
    int32_t min, max;
    int32_t priority;
} PoolLimits;

static inline bool pool_bounds_equal(PoolLimits a, PoolLimits b) {
    return a.min == b.min && a.max == b.max;
}

BEGIN_UNPADDED

// The annotations that a deployment hands down to its newest set.
typedef struct {
    const DeletionList *trigger_deletion; // NULL if absent, never empty
    Stamp scaler_time;                    // last-deployment-replica-change-by-scaler-time
    uint32_t effective_creation_seconds;  // 0 if absent
} SharedAnnotations;

typedef struct {
    int32_t replicas;
    int32_t ready;
    int32_t available;
    int32_t preserved_failed;
    uint32_t failed_machines; // a digest of that list
    uint32_t observed_generation;
} ReplicaStatus;

// Of a deployment or a set.
typedef struct {
    bool frozen; // `freeze`
    uint8_t spare[7];
} PoolLabels;

typedef struct {
    SharedAnnotations shared;
    uint32_t revision;
    bool unfreeze; // asks for a thaw
    uint8_t spare[3];
} PoolAnnotations;

typedef struct {
    const MachineConfig *config;
    int32_t replicas;
    uint32_t template_number; // the machine class, or an mco pool's rendered config; counts from 1
    int32_t auto_preserve_max;
    IntOrPercent max_surge, max_unavailable;
    bool paused;
    bool keeps_no_history; // revisionHistoryLimit is 0 rather than absent
    uint8_t spare[2];
} DeploymentSpec;

typedef struct {
    ReplicaStatus counts;
    int32_t updated;
    int32_t unavailable;
    Stamp progressed_at;
    Progress progress;
    bool minimum_available; // these three are conditions
    bool frozen;
    bool replica_failure;
} PoolStatus;

// What no step can change, such as the strategy, is in the pool's PoolSpec.
typedef struct {
    Object meta;
    PoolLabels labels;
    PoolAnnotations annotations;
    DeploymentSpec spec;
    PoolStatus status;
} Pool;

typedef struct {
    SharedAnnotations shared;
    uint32_t revision;
    int32_t desired_replicas; // of the deployment, when it last scaled this set
    int32_t max_replicas;     // the same plus the surge
    bool unfreeze;
    bool nodes_tainted; // the prefer-no-schedule annotation
    bool scale_up_disabled;
    uint8_t spare;
} MachineSetAnnotations;

typedef struct {
    ReplicaStatus counts;
    int32_t auto_preserved;
    bool frozen; // these two are conditions
    bool replica_failure;
    uint8_t spare[2];
} MachineSetStatus;

typedef struct {
    Object meta;
    PoolLabels labels;
    MachineSetAnnotations annotations;
    DeploymentSpec spec; // without the last four members
    MachineSetStatus status;
} MachineSet;

END_UNPADDED

#endif
