// Which waiting pods only a new node can help.
#ifndef MODEL_AUTOSCALER_DEMAND_H
#define MODEL_AUTOSCALER_DEMAND_H

#include "model/autoscaler/estimator.h"
#include "model/autoscaler/state.h"

typedef struct {
    PodGroup *groups;
    size_t count;
    Time oldest; // when the first of the pods was created; FOREVER if there are none
} UnmetDemand;

// Adds the upcoming nodes to the simulation, in place of those that have not started. Returns how
// many there are, and in `replaced` for how many real ones they stand.
int64_t add_upcoming_nodes(Autoscaler *autoscaler, int64_t *replaced);

// Leaves in the simulation the waiting pods that fit without a scale-up.
UnmetDemand unmet_demand(Autoscaler *autoscaler);

#endif
