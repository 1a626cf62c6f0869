// Finds a step's targets, and carries out its action on them. Private to this folder.
#ifndef RUNNER_PERFORM_H
#define RUNNER_PERFORM_H

#include "runner/run_state.h"

// `matched` is what the step's trigger matched. Notes each name that gave it nothing to act on, and
// returns false if all did.
bool step_perform(RunState *run, const Step *step, ObjectName matched);

#endif
