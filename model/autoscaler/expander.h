// Choosing the pool to grow.
#ifndef MODEL_AUTOSCALER_EXPANDER_H
#define MODEL_AUTOSCALER_EXPANDER_H

#include "model/autoscaler/defaults.h"
#include "model/objects/spec.h"

// What growing one pool would do for the pending pods.
typedef struct {
    uint32_t pool;
    int32_t nodes;
    int32_t pods;
    Resources requests; // of those pods
    Resources capacity; // of one node
    int32_t priority;   // of the pool
} Expansion;

// Moves the best options to the front, and returns how many they are. `count` is at least 1.
size_t expander_filter(Expander expander, Expansion *options, size_t count);

#endif
