// Searches the schedules of one case, and makes a finding of each cause of violations.
#ifndef ANALYSIS_SEARCH_EXPLORE_H
#define ANALYSIS_SEARCH_EXPLORE_H

#include "analysis/search/known.h"
#include "sim/search/search.h"

typedef struct {
    SearchPlan search; // its `time` bounds the shrinking too
    bool invents;
    bool tries_every_fix; // even on a finding that stays long
    KnownCauses *known;   // may be NULL; findings borrow the library's paths from it
} ExplorePlan;

// Refers to its case.
typedef struct {
    const Case *c;
    ExplorePlan plan;
    RunRecord *own_run; // the case as its file says, which tells whether it tests anything
    Inventor *inventor; // or NULL
    Coverage coverage;
    bool cut_short;      // the time ran out before all the findings were shrunk
    GPtrArray *findings; // the worst first
    double seconds, cpu_seconds;
} Exploration;

// The errors are search_run's.
Exploration *explore_case(Runner *runner, const Case *c, const ExplorePlan *plan, GError **error);
void exploration_free(Exploration *exploration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exploration, exploration_free)

// search_run, with errors that name the file and any schedule that killed a process.
Tally *case_search(CaseSubject *subject, const SearchPlan *plan, Coverage *coverage,
                   GError **error);

#endif
