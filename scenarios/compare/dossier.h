// What is known to go wrong in one case under one policy, by cause. It grows with each search.
#ifndef SCENARIOS_COMPARE_DOSSIER_H
#define SCENARIOS_COMPARE_DOSSIER_H

#include "scenarios/search/case_subject.h"
#include "scenarios/search/results.h"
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
    GPtrArray *flaws;    // those of the case's own run first
} Dossier;

// Runs the case as its file says, whatever it tolerates.
Dossier *dossier_new(Runner *runner, const Case *c, uint64_t seed);

// From stored results. `search` may be NULL.
Dossier *dossier_restore(const RunRecord *run, const SearchRecord *search);

void dossier_free(Dossier *dossier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dossier, dossier_free)

static inline const Case *dossier_case(const Dossier *dossier) {
    return dossier->subject.plan.c;
}

// The flaw with the same cause, or NULL.
const Flaw *dossier_find(const Dossier *dossier, const Flaw *flaw);

// Whether the flaw's symptom shows here without any deviation. A search would take the flaw for
// that.
bool dossier_hides(const Dossier *dossier, const Flaw *flaw);

typedef enum { SEARCH_COUNTED, SEARCH_UNCOUNTED } Counting;

// Errors are SEARCH_ERRORs.
bool dossier_search(Dossier *dossier, const SearchPlan *plan, Counting counting, GError **error);

// Tries the schedule that showed another dossier's flaw, and so many like it.
void dossier_replay(Dossier *dossier, Dossier *other, const Flaw *flaw, uint64_t attempts);

// A search record whose one finding is the flaw, cut down to a scenario of its own.
SearchRecord *dossier_shrink(const Dossier *dossier, const Flaw *flaw);

#endif
