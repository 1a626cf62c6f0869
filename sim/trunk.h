// One run with checkpoints along it. A run under another schedule is the same run until the two
// schedules first differ, so it branches off at the last checkpoint before that.
#ifndef SIM_TRUNK_H
#define SIM_TRUNK_H

#include "sim/sim.h"

typedef struct Trunk Trunk;

// Makes one run, as checkpoint.h describes, and leaves its result where the caller finds it.
typedef void (*TrunkBody)(void *context, const Schedule *schedule, ChoiceListener *listener);

Trunk *trunk_new(Sim *sim, TrunkBody body, void *context);
void trunk_free(Trunk *trunk);

// Runs the schedule, in place of the one before. `listener` may be NULL. So may `plain`, which is
// the trunk of the same body's plain run. With it, this one begins at its first deviation.
void trunk_grow(Trunk *trunk, const Trunk *plain, const Schedule *schedule,
                ChoiceListener *listener);

// Forgets the run, as is needed before anything that it refers to goes.
void trunk_fell(Trunk *trunk);

// Has the effect of the body without a listener. Returns false, having done nothing, if the
// schedule departs before the first checkpoint.
bool trunk_branch(const Trunk *trunk, const Schedule *schedule);

#endif
