// What the checks are given to judge by, beside the stream of changes.
#ifndef MODEL_CHECKS_INPUT_H
#define MODEL_CHECKS_INPUT_H

#include "model/checks/evidence.h"
#include "model/objects/store.h"
#include "model/policy/policy.h"
#include "sim/sim.h"

// What is known of controllers that could not work. Embedded in its owner.
typedef struct Downtime {
    // For how long it was paused, down, cut off or out of workers.
    Duration (*so_far)(const struct Downtime *downtime, Actor actor);
    // On purpose, as in hibernation.
    bool (*is_scaled_to_zero)(const struct Downtime *downtime, Actor actor);
} Downtime;

// All that it points to must outlive the checks.
typedef struct {
    Sim *sim;                 // the clock, with its timers and its arena
    const Store *store;       // has each change before the checks hear of it
    const Policy *policy;     // for its flags; only SWITCH_PRESERVATION changes what is right
    const Downtime *downtime; // NULL if none is known
    Evidence lacking;         // what the stream never shows
    // The autoscaler's, by pool. While either pointer is NULL, the spec's apply.
    PoolLimits *const *limits;
} CheckInput;

#endif
