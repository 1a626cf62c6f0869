// Turns what a search saw into findings: one for each cause, shrunk and confirmed.
#ifndef SCENARIOS_SEARCH_FINDINGS_H
#define SCENARIOS_SEARCH_FINDINGS_H

#include "scenarios/search/case_subject.h"
#include "scenarios/search/results.h"

// `sightings` is a SearchResult's. `known` is a set of causes, or NULL.
void findings_add(SearchRecord *record, CaseSubject *subject, GArray *sightings, GHashTable *known);

#endif
