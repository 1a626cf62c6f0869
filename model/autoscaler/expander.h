// Choosing the pool to grow.
#ifndef MODEL_AUTOSCALER_EXPANDER_H
#define MODEL_AUTOSCALER_EXPANDER_H

#include "model/autoscaler/defaults.h"
#include "model/objects/spec.h"
#include "sim/rng.h"

// What growing one pool would do for the pending pods.
typedef struct {
    uint32_t pool;
    int32_t nodes;
    int32_t pods;
    Resources requests; // of those pods
} Expansion;

// `count` is at least 1. Chance decides among the best.
const Expansion *expander_choose(const ClusterSpec *spec, Expander expander, Rng *rng,
                                 const Expansion *options, size_t count);

#endif
