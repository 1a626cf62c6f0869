// Which switches end a violation. Two violations of one cause are of one defect if one switch cures
// both, or if none cures either.
#ifndef ANALYSIS_SEARCH_CURES_H
#define ANALYSIS_SEARCH_CURES_H

#include "analysis/search/draft.h"

// Stands for every switch that could be a cure, all at once.
#define ALL_CURES SWITCH_COUNT

typedef struct {
    bool tried; // false for an expectation, a run that does not finish, and for lack of time
    size_t count;
    Switch items[SWITCH_COUNT]; // each is enough by itself
} Cures;

// Tries each switch that is off in the draft and on in the newest or the hardened profile.
Cures cures_find(const Draft *draft);

// Whether the draft, which has the same cause, shows the defect that has these cures. It is taken
// to if they were not tried.
bool cures_fit(const Cures *cures, const Draft *draft);

// The subject's case with the switch on, and without a schedule; NULL if that does not load.
Draft *cure_apply(const CaseSubject *subject, Switch which, Cause cause);

#endif
