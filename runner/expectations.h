// Judges a case's expectations, each at the end of an instant: a controller's consecutive writes
// are apart in time, but a step's or the world's are not. Private to this folder.
#ifndef RUNNER_EXPECTATIONS_H
#define RUNNER_EXPECTATIONS_H

#include "runner/run_state.h"

typedef struct Expectations Expectations;

Expectations *expectations_start(RunState *run);

// Just before the step acts.
void expectations_note_step(Expectations *expectations, const Step *step);

// At the duration: judges `at-end`, and all others whose clocks are not running.
void expectations_end(Expectations *expectations);

// From then on: whether a `for` or a `within` is still running.
bool expectations_are_open(const Expectations *expectations);

// Their violations, as a list in order of time.
const Violation *expectations_finish(Expectations *expectations);

#endif
