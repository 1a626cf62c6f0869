// Trying pods on nodes, as the autoscaler's copy of the scheduler does. A workload's pods are
// alike, so a pod is known by its workload.
#ifndef MODEL_AUTOSCALER_PACKING_H
#define MODEL_AUTOSCALER_PACKING_H

#include "model/objects/spec.h"

typedef struct Bin Bin;

// A pod that needs a place.
typedef struct SimulatedPod {
    uint32_t workload;
    Stamp created;
    Bin *bin; // where it found one
    struct SimulatedPod *next;
} SimulatedPod;

// The room on one node, real or imagined.
struct Bin {
    uint32_t pool;
    int32_t max_pods;
    int32_t pods;
    Resources requests;
    bool open;
    SimulatedPod *simulated; // the pods that are there only in the simulation
};

typedef struct {
    const ClusterSpec *spec;
    Bin *items;
    size_t count;
    size_t cursor; // each search starts behind the last one's find
    bool backwards;
} Bins;

// How many more of the workload's pods fit.
int32_t bin_room(const ClusterSpec *spec, const Bin *bin, uint32_t workload);

// Counts `pods` more, or fewer if that is negative.
void bin_load(const ClusterSpec *spec, Bin *bin, uint32_t workload, int32_t pods);

// FitsAnyNodeMatching, and counts the pod there. NULL if it fits nowhere.
Bin *bins_place(Bins *bins, uint32_t workload);

// Lists a pod with the bin that counts it.
static inline void pod_settle(SimulatedPod *pod) {
    pod->next = pod->bin->simulated;
    pod->bin->simulated = pod;
}

#endif
