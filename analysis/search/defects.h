// Tells apart the defects that have one cause, by what cures them.
#ifndef ANALYSIS_SEARCH_DEFECTS_H
#define ANALYSIS_SEARCH_DEFECTS_H

#include "analysis/search/finding.h"

typedef struct {
    size_t routes;   // of a finding
    uint64_t events; // of a shrunk run that is tried under every switch
} DefectBounds;

// A Finding for each defect among the tally's routes. The caller frees the array and takes the
// findings.
GPtrArray *defects_of_cause(CaseSubject *subject, const CauseTally *tally, DefectBounds most);

// Sorts by findings_compare, but moves those with one fix up to the first of them.
void defects_sort(GPtrArray *findings);

#endif
