// Exhaustive search: every combination of deviations from a menu. Each deviation comes later in the
// run than the one before it, at a place that the run reaches with those in force, so every
// combination is run exactly once.
#ifndef SIM_SEARCH_EXHAUSTIVE_H
#define SIM_SEARCH_EXHAUSTIVE_H

#include "sim/search/batch.h"

// Batch number `d * targets + t` has the schedules of d + 1 deviations that begin at target t. The
// first also has the plain run. Returns false if it was stopped.
bool exhaustive_batch_run(Batch *batch);

#endif
