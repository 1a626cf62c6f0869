// Turns what a search saw into findings: one for each cause, shrunk and confirmed.
#ifndef ANALYSIS_SEARCH_FINDINGS_H
#define ANALYSIS_SEARCH_FINDINGS_H

#include "analysis/search/case_subject.h"
#include "analysis/search/results.h"

// `sightings` is a SearchResult's. `known` is a set of causes, or NULL.
void findings_add(SearchRecord *record, CaseSubject *subject, GArray *sightings, GHashTable *known);

#endif
