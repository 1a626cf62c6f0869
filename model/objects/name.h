// Kinds and names of objects.
#ifndef MODEL_OBJECTS_NAME_H
#define MODEL_OBJECTS_NAME_H

#include "sim/base.h"

typedef enum BYTE_SIZED {
    KIND_POOL, // a MachineDeployment or a MachineConfigPool
    KIND_MACHINESET,
    KIND_MACHINECLASS,
    KIND_MACHINE,
    KIND_NODE,
    KIND_VM,       // lives in the cloud, but is kept with the rest so that checks see it
    KIND_TOKEN,    // a machine's bootstrap token
    KIND_WORKLOAD, // also stands for its PodDisruptionBudget
    KIND_POD,
    KIND_VOLUME, // also stands for its VolumeAttachment
    KIND_COUNT
} Kind;

typedef uint16_t Kinds; // a set
#define KIND_BIT(kind) ((Kinds)(1U << (kind)))
#define ALL_KINDS ((Kinds)(KIND_BIT(KIND_COUNT) - 1))

// A handle that indexes arrays, is the same in every run of a scenario, and needs no text until
// somebody reads it (words.h). A machine, its VM, its node and its token share one.
typedef struct {
    uint32_t owner;  // the index of a pool or, for workloads, pods and volumes, of a workload
    uint32_t number; // counts from 1 in order of creation; 0 for the pool or workload itself
} Name;

// In place of a number: any object of that owner. In place of an owner: any owner.
#define NAME_ANY UINT32_MAX
#define EVERY_NAME ((Name){NAME_ANY, NAME_ANY})

static inline bool name_equal(Name a, Name b) {
    return a.owner == b.owner && a.number == b.number;
}

// `pattern` may have NAME_ANY.
static inline bool name_covers(Name pattern, Name name) {
    return (pattern.owner == NAME_ANY || pattern.owner == name.owner) &&
           (pattern.number == NAME_ANY || pattern.number == name.number);
}

static inline bool name_before(Name a, Name b) {
    return a.owner != b.owner ? a.owner < b.owner : a.number < b.number;
}

// The pool or workload that an object belongs to.
static inline Name name_of_owner(Name name) {
    return (Name){name.owner, 0};
}

static inline bool kind_is_owner(Kind kind) {
    return kind == KIND_POOL || kind == KIND_WORKLOAD;
}

static inline bool kind_belongs_to_workload(Kind kind) {
    return kind == KIND_WORKLOAD || kind == KIND_POD || kind == KIND_VOLUME;
}

// As a machine, its node and its VM do.
static inline bool kinds_share_names(Kind a, Kind b) {
    Kinds alike =
        KIND_BIT(KIND_MACHINE) | KIND_BIT(KIND_NODE) | KIND_BIT(KIND_VM) | KIND_BIT(KIND_TOKEN);
    return a == b || ((alike & KIND_BIT(a)) != 0 && (alike & KIND_BIT(b)) != 0);
}

#endif
