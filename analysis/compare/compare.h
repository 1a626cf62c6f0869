// Compares two policies on one case.
//
// Violations are matched by cause, whatever the case tolerates. A cause that only one policy shows
// is sought again under the other, by its own schedule and by a search with a new seed, before it
// is called fixed or new.
#ifndef ANALYSIS_COMPARE_COMPARE_H
#define ANALYSIS_COMPARE_COMPARE_H

#include "analysis/compare/comparison.h"
#include "analysis/search/known.h"
#include "analysis/search/results.h"

// One case under both policies.
typedef struct {
    const Case *cases[SIDES];          // the base is NULL where results are stored
    RunRecord *stored_run;             // with its changes
    const SearchRecord *stored_search; // or NULL; if there is one, it is repeated
} Pairing;

// As many schedules as take a small case about a second.
#define AFFORDABLE_RUNS UINT64_MAX

typedef struct {
    uint64_t seed;
    uint64_t runs; // of a search under each policy; 0 for the case's own run alone
    uint32_t jobs;
    bool bisect;
    const KnownCauses *accepted; // may be NULL
} ComparePlan;

// Equal for two pairings of a scenario that would only repeat each other. For the caller to free.
char *pairing_identity(const Pairing *pairing);

// Takes the pairing's `stored_run`. The errors are search_run's.
ComparisonRecord *compare_case(Runner *runner, Pairing *pairing, const ComparePlan *plan,
                               GError **error);

#endif
