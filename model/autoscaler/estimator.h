// BinpackingNodeEstimator: how many new nodes of one pool the pending pods need.
#ifndef MODEL_AUTOSCALER_ESTIMATOR_H
#define MODEL_AUTOSCALER_ESTIMATOR_H

#include "model/autoscaler/expander.h"
#include "model/autoscaler/packing.h"
#include "sim/arena.h"

// `pending` has a count for each workload. Pods that `limit` nodes cannot hold are left out.
Expansion estimate(const ClusterSpec *spec, Arena *arena, const Bin *fresh, const int32_t *pending,
                   int32_t limit);

#endif
