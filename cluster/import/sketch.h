// A scenario in the making: the cluster's pools with their members, and what is being left out.
#ifndef CLUSTER_IMPORT_SKETCH_H
#define CLUSTER_IMPORT_SKETCH_H

#include "cluster/import/inventory.h"
#include "cluster/manifests/decode.h"
#include "lang/scenario.h"

typedef struct SketchPool SketchPool;

// A pool's members are numbered in this order.
typedef enum { MEMBER_JOINED, MEMBER_ARRIVING, MEMBER_LATER } Presence;

// A machine and its node, of which the dump may lack either.
typedef struct {
    const Doc *machine, *node;
    const char *node_name; // or ""
    SketchPool *pool;
    Presence presence;
    uint32_t number;
} Member;

// A MachineSet, which may be known only as its machines' owner.
typedef struct {
    const char *name, *template;
    const Doc *source; // or NULL
    int32_t machines;  // at the start
    int32_t replicas;
    WallTime created;
    bool is_later;
} SketchSet;

struct SketchPool {
    char *name;
    char *family; // the same for all zones of a worker pool
    const char *zone;
    Manager manager;
    const Doc *source; // its MachineDeployment or MachineConfigPool, or else one of its sets
    const Doc *worker; // in the Shoot
    guint zone_index;  // among the worker's
    bool is_whole;     // it stands for all the worker's zones
    GPtrArray *members;
    GPtrArray *sets;          // as they are numbered; in a rollout an old one, then the new one
    const SketchSet *new_set; // of a rollout, if it is there yet
    int32_t replicas;         // how many members have joined
    int32_t wanted;           // by its spec
    int32_t min, max;         // by the autoscaler's command line; `max` is UNSET without
    bool is_rolling;
    uint32_t index; // in the loaded spec
};

typedef struct {
    const Inventory *inventory;
    const Doc *shoot; // or NULL
    GPtrArray *pools; // in the scenario's order
    GTree *pool_by_name, *pool_by_source, *member_by_machine, *member_by_node;
    GHashTable *workloads;  // their indexes plus one, by PodSort and by budget
    GTree *selected_labels; // the keys of those by which pods choose nodes
    GTree *omissions;       // how often each applies
    Doc *scenario;
    Doc *legends;     // a comment for some of its keys
    Scenario *loaded; // as it was before `initial`
    Decoder decoder;  // on that one's spec
    GError *error;    // the first
} Sketch;

Sketch *sketch_new(const Inventory *inventory);
void sketch_free(Sketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sketch, sketch_free)

// Notes that something is left out `count` times, which may be 0.
void sketch_omit(Sketch *sketch, int64_t count, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Adds a line to the comment above one of the scenario's keys.
void sketch_explain(Sketch *sketch, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Whether Gardener runs the cluster, or nothing says otherwise.
bool sketch_is_gardeners(const Sketch *sketch);

static inline Name member_name(const Member *member) {
    return (Name){member->pool->index, member->number};
}

// Of a pool that has a worker: among how many pools that worker's numbers are shared.
static inline size_t zone_count(const SketchPool *pool) {
    return pool->is_whole ? 1 : field_at(pool->worker, "zones")->count;
}

static inline const char *phase_of(const Doc *machine) {
    return text_at(machine, "status.currentStatus.phase");
}

// The steps of import_sketch, in their order. Each has a file of its own.
void find_pools(Sketch *sketch);
void write_controllers(Sketch *sketch);
void write_workloads(Sketch *sketch);
void write_pools(Sketch *sketch);
void write_initial(Sketch *sketch);

// Whether the member is of its pool's new template, in a rollout.
bool member_is_updated(const Member *member);

// The taints that each of the pool's nodes is given, for the caller to free.
Doc *pool_taints(const SketchPool *pool);

#endif
