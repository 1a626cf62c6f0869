// A scenario of its own and a schedule, which together show one symptom. It starts as the searched
// case, and is then cut down.
#ifndef ANALYSIS_SEARCH_WITNESS_H
#define ANALYSIS_SEARCH_WITNESS_H

#include "analysis/search/diagnosis.h"

typedef struct {
    Scenario *scenario;
    CaseSubject subject;
    Symptom symptom;
    Schedule schedule;             // in order of time
    Time times[SCHEDULE_CAPACITY]; // at which its deviations take effect
    bool vacuous;                  // whether one of its steps or triggers does nothing
} Witness;

// The case without what it tolerates, and without the expectations of other symptoms. NULL if that
// does not reproduce the symptom.
Witness *witness_new(Runner *runner, const Case *c, const Schedule *schedule, Symptom symptom);
void witness_free(Witness *witness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Witness, witness_free)

static inline const Case *witness_case(const Witness *witness) {
    return witness->subject.plan.c;
}

// Takes out steps, machines and pods, as far as a bounded effort goes.
void witness_shrink(Witness *witness);

// Whether a scenario that was made from the witness shows its symptom for this cause. `scenario`
// is NULL if it did not load. The caller clears `diagnosis` either way.
bool witness_replays(const Witness *witness, const Scenario *scenario, const char *cause,
                     Diagnosis *diagnosis);

// The document with its `schedule:`, for the caller to free.
Doc *witness_document(const Witness *witness);

#endif
