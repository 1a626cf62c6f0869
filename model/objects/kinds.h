// Objects of any kind.
#ifndef MODEL_OBJECTS_KINDS_H
#define MODEL_OBJECTS_KINDS_H

#include "model/objects/node.h"
#include "model/objects/pool.h"
#include "model/objects/workload.h"

// X(kind, type, its name in identifiers)
#define OBJECT_TYPES(X)                                                                            \
    X(KIND_POOL, Pool, pool)                                                                       \
    X(KIND_MACHINESET, MachineSet, machineset)                                                     \
    X(KIND_MACHINECLASS, MachineClass, machineclass)                                               \
    X(KIND_MACHINE, Machine, machine)                                                              \
    X(KIND_NODE, Node, node)                                                                       \
    X(KIND_VM, Vm, vm)                                                                             \
    X(KIND_TOKEN, Token, token)                                                                    \
    X(KIND_WORKLOAD, Workload, workload)                                                           \
    X(KIND_POD, Pod, pod)                                                                          \
    X(KIND_VOLUME, Volume, volume)

// Room for any one object.
typedef union {
    Object meta;
#define X(KIND, Type, lower) Type lower;
    OBJECT_TYPES(X)
#undef X
} AnyObject;

// The kind that a typed pointer points to.
#define KIND_CASE(KIND, Type, lower) , Type * : KIND // NOLINT(bugprone-macro-parentheses)
#define KIND_OF(pointer) _Generic((pointer)OBJECT_TYPES(KIND_CASE))

// as_machine, as_node and so on: checked casts that pass NULL through.
#define X(KIND, Type, lower)                                                                       \
    static inline const Type *as_##lower(const Object *object) {                                   \
        assert(object == NULL || object->kind == (KIND));                                          \
        return (const Type *)(const void *)object;                                                 \
    }
OBJECT_TYPES(X)
#undef X

typedef enum { CLUSTER_CONTROL, CLUSTER_TARGET, CLUSTER_COUNT } ClusterId;

typedef struct {
    const char *name;     // in scenarios and results
    const char *resource; // in the API
    ClusterId cluster;
    uint16_t size;
    uint16_t spec_offset; // labels and annotations lie before, and the status after
    uint16_t status_offset;
} KindInfo;

extern const KindInfo kind_info[KIND_COUNT];

// `to` must have room for the kind of `from`.
static inline void object_copy(Object *to, const Object *from) {
    switch (from->kind) {
#define X(KIND, Type, lower)                                                                       \
    case KIND:                                                                                     \
        *(Type *)(void *)to = *as_##lower(from);                                                   \
        break;
        OBJECT_TYPES(X)
#undef X
    default:
        __builtin_unreachable();
    }
}

#endif
