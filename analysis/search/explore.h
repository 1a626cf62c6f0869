// Searches the schedules of one case, and reports each cause of a violation once.
//
// To compare two policies, load the scenario under each and search both with one plan: they get the
// same seeds, and findings with equal `cause` are the same fault.
#ifndef ANALYSIS_SEARCH_EXPLORE_H
#define ANALYSIS_SEARCH_EXPLORE_H

#include "analysis/search/results.h"
#include "runner/run.h"
#include "sim/search/search.h"

// `known` is a set of causes, as diagnose_all fills it, or NULL. Errors are SEARCH_ERRORs.
SearchRecord *explore_case(Runner *runner, const Case *c, const SearchPlan *plan, GHashTable *known,
                           GError **error);

#endif
