// The causes that people know of already: those that a folder's scenarios show, or the library's.
#ifndef ANALYSIS_SEARCH_KNOWN_H
#define ANALYSIS_SEARCH_KNOWN_H

#include "analysis/search/finding.h"

typedef struct KnownCauses KnownCauses;

KnownCauses *known_causes_new(void);
void known_causes_free(KnownCauses *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownCauses, known_causes_free)

// Runs each case as its file says, and learns the causes of its violations.
void known_causes_add(KnownCauses *known, Runner *runner, const Scenario *scenario);

// The path of a scenario that shows the cause by the defect that has these cures, or NULL. For a
// cause that is one of the case's expectations, that has to be the case's own scenario or a finding
// that was saved from it.
const char *known_causes_find(const KnownCauses *known, const CaseSubject *subject,
                              const CauseInfo *info, const Cures *cures);

// Adds the paths of the library's scenarios that are about its defect, on profiles no older than
// the case's. `known` only serves to remember them.
void known_causes_in_library(KnownCauses *known, const CaseSubject *subject, Finding *finding);

#endif
