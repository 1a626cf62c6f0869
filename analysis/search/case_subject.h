// A scenario's case as something to search: where it may deviate, what counts as new behaviour, and
// what counts as going wrong.
#ifndef ANALYSIS_SEARCH_CASE_SUBJECT_H
#define ANALYSIS_SEARCH_CASE_SUBJECT_H

#include "runner/run.h"
#include "sim/search/subject.h"

typedef struct {
    Subject subject;
    Runner *runner;
    RunPlan plan; // but for the schedule, the listener and the observer
    ExploreBounds bounds;
    bool moves_steps;
    const Trial *trial; // of the last run
    uint64_t events;    // of all runs so far

    Observer observer;
    Novelty *novelty;
    uint64_t last_change;
} CaseSubject;

// Within the case's own bounds. The runner and the case must outlive it.
void case_subject_init(CaseSubject *subject, Runner *runner, const Case *c);

DeviationKinds bounds_allow(const ExploreBounds *bounds);

// The check, the way in which it failed, and the function that made it fail.
Symptom breach_symptom(const Breach *breach);

// Of a run that was cut short, by a livelock for one.
#define SYMPTOM_ABORTED ((Symptom)1)

// "a late watch event (machine, in mcm)", for the caller to free.
char *mechanism_describe(const Deviation *deviation);

#endif
