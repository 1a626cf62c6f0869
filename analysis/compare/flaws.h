// What is known to go wrong in one case under one policy, by cause. It grows with each search.
#ifndef ANALYSIS_COMPARE_FLAWS_H
#define ANALYSIS_COMPARE_FLAWS_H

#include "analysis/search/case_subject.h"
#include "analysis/search/results.h"
#include "sim/search/search.h"

typedef struct {
    char *check, *cause, *message;
    char *function; // that made a built-in check fail; "" for an expectation
    bool coarse;    // from a stored run, which tells only the check and the function
    bool plain;     // the case's own run shows it
    int64_t runs;   // of the counted search
    Symptom symptom;
    Schedule schedule; // that shows it; a stored one has none
} Flaw;

typedef struct {
    CaseSubject subject; // zeroed for stored results
    GPtrArray *items;    // those of the case's own run first
} FlawSet;

// Runs the case as its file says, whatever it tolerates.
FlawSet *flaws_new(Runner *runner, const Case *c, uint64_t seed);

// From stored results. `search` may be NULL.
FlawSet *flaws_restore(const RunRecord *run, const SearchRecord *search);

void flaws_free(FlawSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlawSet, flaws_free)

static inline const Case *flaws_case(const FlawSet *set) {
    return set->subject.plan.c;
}

// The flaw with the same cause, or NULL.
const Flaw *flaws_find(const FlawSet *set, const Flaw *flaw);

// Whether the flaw's symptom shows here without any deviation. A search would take the flaw for
// that.
bool flaws_hides(const FlawSet *set, const Flaw *flaw);

typedef enum { SEARCH_COUNTED, SEARCH_UNCOUNTED } Counting;

// Errors are SEARCH_ERRORs.
bool flaws_search(FlawSet *set, const SearchPlan *plan, Counting counting, GError **error);

// Tries the schedule that showed another set's flaw, and so many like it.
void flaws_replay(FlawSet *set, FlawSet *other, const Flaw *flaw, uint64_t attempts);

// A search record whose one finding is the flaw, cut down to a scenario of its own.
SearchRecord *flaws_shrink(const FlawSet *set, const Flaw *flaw);

#endif
