// Turns a schedule into `pause`, `lag` and `restart` steps and fixed step times, which people can
// also apply to the real controllers.
#ifndef ANALYSIS_SEARCH_STEPS_FORM_H
#define ANALYSIS_SEARCH_STEPS_FORM_H

#include "analysis/search/draft.h"

// A document without a schedule, confirmed by a replay to show the cause; or NULL.
Doc *steps_form(const Draft *draft);

#endif
