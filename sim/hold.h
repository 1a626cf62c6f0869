// The hold model, by which event kernels are compared: 1,000 events wait, and the earliest fires
// and is scheduled again.
#ifndef SIM_HOLD_H
#define SIM_HOLD_H

#include "sim/sim.h"

// Each resets the Sim, runs about `wakeups` wake-ups, and returns how many there were.
uint64_t hold_timers(Sim *sim, uint64_t wakeups);
uint64_t hold_tasks(Sim *sim, uint64_t wakeups);

#endif
