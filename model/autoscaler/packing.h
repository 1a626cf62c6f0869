// Trying pods on nodes, real or imagined, with the scheduler's filters (ClusterSnapshot).
#ifndef MODEL_AUTOSCALER_PACKING_H
#define MODEL_AUTOSCALER_PACKING_H

#include "model/objects/fit.h"

typedef struct Bin Bin;

// A pod that needs a place.
typedef struct SimulatedPod {
    PodSpec spec;
    uint32_t workload;
    Stamp created;
    bool terminating; // and so not counted by a spread constraint
    Bin *bin;         // where it found one
    struct SimulatedPod *next;
} SimulatedPod;

// A node in the simulation. An imagined one has the number 0.
struct Bin {
    NodeInfo node;
    bool closed;             // it is no destination
    SimulatedPod *simulated; // the pods that are there only in the simulation, latest first
    const PodShape *suited;  // only for speed: the last without a volume for which pod_suits held
    bool touched;            // if so, `node` was `original` before
    NodeInfo original;
    Bin *next_touched;
};

// Nodes among which to look for a place.
typedef struct {
    Bin **items; // in order of pool
    size_t count;
    size_t cursor; // each search starts behind the last one's find
    bool backwards;
    // By pool, and one more: the index of its first bin. NULL if all are of a pool that suits.
    uint32_t *starts;
} Bins;

// Whatever it changes in real nodes' bins, simulation_revert takes back.
typedef struct {
    const ClusterSpec *spec;
    Arena *arena;
    const Store *cache; // for the pods that are really there
    Bins upcoming;
    Table siblings; // of Siblings, by workload, as they are first needed
    Bin *touched;
} Simulation;

// Field by field, because a copy of the whole from the stack shows in profiles.
static inline void simulate_pod(SimulatedPod *simulated, const Pod *pod) {
    simulated->spec = pod->spec;
    simulated->workload = pod->meta.name.owner;
    simulated->created = pod->meta.created;
    simulated->terminating = pod->meta.deleted != NO_STAMP;
    simulated->bin = NULL;
    simulated->next = NULL;
}

// Whether the filters cannot tell them apart.
static inline bool pods_are_alike(const SimulatedPod *a, const SimulatedPod *b) {
    return a->workload == b->workload && a->spec.shape == b->spec.shape &&
           a->spec.volume_zone == b->spec.volume_zone;
}

Simulation simulation_new(const ClusterSpec *spec, Arena *arena);
void simulation_revert(Simulation *simulation);

// Where the siblings of a pod with a spread constraint are by now.
Siblings *simulation_siblings(Simulation *simulation, const SimulatedPod *pod);

static inline bool is_spread(const SimulatedPod *pod) {
    return pod->spec.shape->zone_spread.strictness == REQUIRED;
}

// The zones in which its spread constraint allows it by now.
Zones simulation_zones_for(Simulation *simulation, const SimulatedPod *pod);

// No pool outside these can take the pod. Only for speed.
static inline PoolSpan simulation_pools_for(const Simulation *simulation, const SimulatedPod *pod) {
    return pod_span_in(simulation->cache, pod->workload, pod->spec.shape);
}

// CheckPredicates. The node's zone counts for a spread constraint even if it has no other node.
bool bin_takes(Simulation *simulation, Bin *bin, const SimulatedPod *pod);

void bin_set_closed(Simulation *simulation, Bin *bin, bool closed);

// Only a bin's latest pod can be taken out again.
void bin_add(Simulation *simulation, Bin *bin, SimulatedPod *pod);
void bin_take_out(Simulation *simulation, SimulatedPod *pod);

// SchedulePodOnAnyNodeMatching. Returns false if it fits nowhere.
bool bins_place(Simulation *simulation, Bins *bins, SimulatedPod *pod);

// No open bin has more of either resource.
Resources bins_most_room(const Bins *bins);

#endif
