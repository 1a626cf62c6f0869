// Which nodes the cluster can do without.
#ifndef MODEL_AUTOSCALER_PLANNER_H
#define MODEL_AUTOSCALER_PLANNER_H

#include "model/autoscaler/snapshot.h"

// The kinds of removable nodes, in the order in which they are removed.
typedef enum {
    REMOVAL_EMPTY,
    REMOVAL_DRAIN,
    REMOVAL_RISKY_DRAIN, // a budget allows only some of the evictions at once
    REMOVAL_KINDS
} RemovalKind;

typedef struct {
    const Node *node;
    RemovalKind kind;
} Removal;

typedef struct {
    Removal *removals;
    size_t count;
    bool has_candidates; // some pool is above its minimum
} Plan;

// Finds the unneeded nodes, and starts or stops their timers.
Plan plan_scale_down(Autoscaler *autoscaler);

// Those that have been unneeded long enough and that their pool can spare,
// in order of kind.
Plan plan_nodes_to_delete(Autoscaler *autoscaler, Plan plan);

// Whether a pod that has to move keeps its node, after `spent` evictions in its workload.
bool blocks_drain(Process *process, const PodShape *pod, uint32_t workload, int32_t spent);

#endif
