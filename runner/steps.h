// Runs a case's steps and its workloads' demand, each at its time. Private to this folder.
#ifndef RUNNER_STEPS_H
#define RUNNER_STEPS_H

#include "runner/expectations.h"

typedef struct Steps Steps;

// Carries out `initial`, before anything watches.
void steps_apply_initial(RunState *run);

Steps *steps_start(RunState *run, Expectations *expectations);

// At the duration: no step runs any more, and those that never did are noted.
void steps_end(Steps *steps);

#endif
