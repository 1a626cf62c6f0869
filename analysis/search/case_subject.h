// A scenario's case as something to search: where it may deviate, and what counts as going wrong.
#ifndef ANALYSIS_SEARCH_CASE_SUBJECT_H
#define ANALYSIS_SEARCH_CASE_SUBJECT_H

#include "analysis/search/cause.h"
#include "analysis/search/story.h"
#include "sim/trunk.h"

// The case with some inventions written into it.
typedef struct {
    Schedule inventions;
    Scenario *scenario; // NULL without any, and if they make no valid scenario
    StepOrigins origins;
} Story;

typedef struct {
    Subject subject;
    Runner *runner;
    RunPlan plan; // but for the schedule, the listener and the observer
    ExploreBounds bounds;
    bool moves_steps;
    bool replays_in_full;  // for a test, which holds that this changes nothing
    const Case *last_case; // of the last run, with its inventions
    const Trial *trial;    // likewise
    uint64_t events;       // of all runs so far, as if each had been replayed in full

    // Private.
    Novelty *novelty;
    bool may_rest;
    int64_t credit; // for resting, in runs
    GArray *causes;
    Trunk *plain, *parent; // each NULL until it is needed
    uint64_t parent_batch;
    Story parent_story, last_story;
} CaseSubject;

// Within the case's own bounds. The runner and the case must outlive it.
CaseSubject *case_subject_new(Runner *runner, const Case *c);
void case_subject_free(CaseSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseSubject, case_subject_free)

// The first violation of the cause in a schedule that is known to show it; NULL for CAUSE_ABORTED.
// It belongs to `last_case`, and lasts until the next run.
const Violation *case_subject_violation(CaseSubject *subject, const Schedule *schedule,
                                        Cause cause);

DeviationKinds bounds_allow(const ExploreBounds *bounds);

// Besides a late cache, what may befall a process.
typedef enum { MISHAP_SLOW, MISHAP_FAILED, MISHAP_UNANSWERED, MISHAP_KILLED, MISHAP_COUNT } Mishap;

Mishap mishap_of(const Deviation *deviation);

#endif
