// Saves a run in mid-course, and takes it up again any number of times.
//
// A run's whole state is in its Sim, its arena, its attachments and its stacks, none of which ever
// moves. So a checkpoint is a copy of those bytes, and needs nothing from the model. That includes
// the stack of whoever called sim_run, and so the whole run has to take place inside
// checkpoints_host, where nothing may own memory from malloc.
#ifndef SIM_CHECKPOINT_H
#define SIM_CHECKPOINT_H

#include "sim/sim.h"

typedef struct Checkpoint Checkpoint;

Checkpoint *checkpoint_new(void);
void checkpoint_free(Checkpoint *checkpoint);
size_t checkpoint_size(const Checkpoint *checkpoint);

// Calls `body`, which makes one run from sim_reset on. Returns false, having called nothing, where
// there can be no checkpoints: under AddressSanitizer, and if the system maps no more stacks.
bool checkpoints_host(Sim *sim, void (*body)(void *context), void *context);

// From anywhere in the body. Returns once now, and once more with each checkpoint_resume.
void checkpoint_take(Checkpoint *checkpoint, Sim *sim);

// From outside, on the Sim that it was taken from: the first puts the run back, and the second lets
// the body go on to its end.
void checkpoint_restore(const Checkpoint *checkpoint, Sim *sim);
void checkpoint_resume(Sim *sim);

#endif
