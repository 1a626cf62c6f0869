// BinpackingNodeEstimator: how many new nodes of one pool the pending pods need.
#ifndef MODEL_AUTOSCALER_ESTIMATOR_H
#define MODEL_AUTOSCALER_ESTIMATOR_H

#include "model/autoscaler/expander.h"
#include "model/autoscaler/packing.h"

// PodEquivalenceGroup: alike pods without a place.
typedef struct {
    SimulatedPod *pods;
    size_t count;
} PodGroup;

// Reorders the groups, and leaves the simulation as it was. Pods that `limit` nodes cannot hold are
// left out.
Expansion estimate(Simulation *simulation, const Bin *template, PodGroup *groups, size_t count,
                   size_t limit);

#endif
