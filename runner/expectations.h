// Judges a case's expectations, each at the end of an instant: a controller's consecutive writes
// are apart in time, but a step's or the world's are not. Private to this folder.
#ifndef RUNNER_EXPECTATIONS_H
#define RUNNER_EXPECTATIONS_H

#include "runner/run.h"
#include "runner/run_state.h"

struct Failure {
    const Failure *next;
    const Expectation *expectation;
    Time time;
    Blame blame;
    int64_t matched;
    const Value *values; // of the condition's terms, if the blamed object existed
};

typedef struct Expectations Expectations;

Expectations *expectations_start(RunState *run);

// Just before the step acts.
void expectations_note_step(Expectations *expectations, const Step *step);

// The failures, in order of time.
const Failure *expectations_finish(Expectations *expectations);

#endif
