// Judges a case's expectations, each at the end of an instant: a controller's consecutive writes
// are apart in time, but a step's or the world's are not. Private to this folder.
#ifndef SCENARIOS_LANG_JURY_H
#define SCENARIOS_LANG_JURY_H

#include "scenarios/lang/run.h"
#include "scenarios/lang/stage.h"

struct Failure {
    const Failure *next;
    const Expectation *expectation;
    Time time;
    Blame blame;
    int64_t matched;
    const Value *values; // of the condition's terms, if the blamed object existed
};

typedef struct Jury Jury;

Jury *jury_start(Stage *stage);

// Just before the step acts.
void jury_note_step(Jury *jury, const Step *step);

// The failures, in order of time.
const Failure *jury_finish(Jury *jury);

// What was expected and what was found, for the caller to free.
char *failure_message(const Failure *failure, const ClusterSpec *spec);

#endif
