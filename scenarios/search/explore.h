// Searches the schedules of one case, and reports each cause of a violation once.
//
// To compare two policies, load the scenario under each and search both with one plan: they get the
// same seeds, and findings with equal `cause` are the same fault.
#ifndef SCENARIOS_SEARCH_EXPLORE_H
#define SCENARIOS_SEARCH_EXPLORE_H

#include "scenarios/runner/run.h"
#include "scenarios/search/results.h"
#include "sim/search/search.h"

// `known` is a set of causes, as diagnose_all fills it, or NULL. Errors are SEARCH_ERRORs.
SearchRecord *explore_case(Runner *runner, const Case *c, const SearchPlan *plan, GHashTable *known,
                           GError **error);

#endif
