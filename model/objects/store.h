// One view of the cluster: the API server's truth, or one process's cache of it.
//
// Where upstream lists everything and counts, a store keeps the count up to date, so that a
// reconcile costs no more in a large cluster. A pointer into a store lasts until that object is
// removed, and the object changes under it: copy what must survive a blocking call.
#ifndef MODEL_OBJECTS_STORE_H
#define MODEL_OBJECTS_STORE_H

#include "model/objects/spec.h"
#include "model/objects/table.h"

// Whether it holds up the next replacement of an unhealthy machine.
static inline bool machine_is_unsettled(const Machine *machine) {
    Phase phase = machine->status.phase;
    return phase == PHASE_TERMINATING ||
           (phase != PHASE_RUNNING && phase != PHASE_UNKNOWN && !machine_is_preserved(machine));
}

// Sums over the machines of one set.
typedef struct {
    int32_t total;
    int32_t in_phase[PHASE_COUNT];
    int32_t deleting;
    int32_t marked;         // with priority 1 or trigger_deletion
    int32_t auto_preserved; // by their annotation
    int32_t preserved_failed;
    int32_t update_successful; // with that label
    int32_t unsettled;
    uint32_t failed_digest; // of the unpreserved ones whose last operation failed
} MachineCounts;

typedef struct {
    MachineCounts counts;
    Series members;
    Series unusual; // all but the Running, undeleted, unpreserved ones of default priority
    const MachineConfig *config; // of every member so far; NULL once two have differed
} SetIndex;

typedef struct {
    int32_t machines;
    Series undeleted;
} ClassIndex;

// The pods bound to one node, terminating ones included.
typedef struct {
    Name *pods; // in order of arrival
    uint32_t count;
    uint32_t capacity;
    int32_t workload_pods;               // those of no DaemonSet
    int32_t without_cpu, without_memory; // those that request none
    Resources requests;
} NodeLoad;

// A workload's pods that are not terminating, by the zone of their node.
typedef struct {
    int32_t pods[ZONE_CAPACITY];
} ZoneCounts;

typedef struct ShapeCount {
    struct ShapeCount *next;
    const NodeShape *shape;
    int32_t nodes;
} ShapeCount;

typedef struct {
    Arena *arena;
    const ClusterSpec *spec;
    Table objects[KIND_COUNT];
    uint32_t counts[KIND_COUNT];
    uint32_t changes[KIND_COUNT]; // rises with each, so that a reader can tell that nothing moved
    Table sets;                   // of SetIndex
    Table classes;                // of ClassIndex
    Table loads;                  // of NodeLoad
    Table provisioned;            // the set of machines that have a provider ID and a node label
    Table unmanaged;              // the set of nodes annotated not-managed-by-mcm
    Table spreads;                // of ZoneCounts, by workload
    Series shapes; // of ShapeCount *: by pool, a list of those that its nodes have had
    int32_t nodes_in_zone[ZONE_CAPACITY];
    Zones zones;     // that have had a node
    bool relabelled; // some node has had another shape than it registered with
} Store;

void store_init(Store *store, Arena *arena, const ClusterSpec *spec);
void store_clear(Store *store);

// Adds or replaces, and returns the stored copy.
const Object *store_put(Store *store, const Object *object);
void store_remove(Store *store, Kind kind, Name name);

static inline const Object *store_find(const Store *store, Kind kind, Name name) {
    return table_find(&store->objects[kind], name);
}

// store_machine, store_node and so on. NULL if there is none.
#define X(KIND, Type, lower)                                                                       \
    static inline const Type *store_##lower(const Store *store, Name name) {                       \
        return table_find(&store->objects[KIND], name);                                            \
    }
OBJECT_TYPES(X)
#undef X

// The numbers of one owner's objects.
static inline const Series *store_owned(const Store *store, Kind kind, uint32_t owner) {
    return table_series(&store->objects[kind], owner);
}

// Visits every object of a kind in order of name. The body may change the store; `break` and
// `continue` work as usual.
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define FOR_EACH_OBJECT(Type, variable, store)                                                     \
    for (Name variable##_name = {0, 0}; variable##_name.owner != NAME_ANY;                         \
         variable##_name.owner = NAME_ANY)                                                         \
        for (const Type *variable;                                                                 \
             ((variable) =                                                                         \
                  table_seek(&(store)->objects[KIND_OF((Type *)NULL)], &variable##_name)) != NULL; \
             variable##_name.number++)
// NOLINTEND(bugprone-macro-parentheses)

// None of these returns NULL: what has no members has an empty index.
const SetIndex *store_set_index(const Store *store, Name set);
const ClassIndex *store_class_index(const Store *store, Name class_name);
const NodeLoad *store_node_load(const Store *store, Name node);
const ZoneCounts *store_zone_counts(const Store *store, uint32_t workload);

// A list, or NULL.
static inline const ShapeCount *store_shapes(const Store *store, uint32_t pool) {
    ShapeCount *const *first = series_find(&store->shapes, pool);
    return first != NULL ? *first : NULL;
}

// The sums over all of a pool's sets.
MachineCounts store_pool_counts(const Store *store, uint32_t pool);

// Adds a machine to the sums, or with a `sign` of -1 takes it out.
void machine_counts_add(MachineCounts *counts, const Machine *machine, int32_t sign);

#endif
