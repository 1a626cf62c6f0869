// Draws inventions for a case, aimed at the moments and the machines that its controllers are busy
// with. It knows no particular race.
#ifndef ANALYSIS_SEARCH_INVENTOR_H
#define ANALYSIS_SEARCH_INVENTOR_H

#include "analysis/search/moves.h"
#include "sim/search/subject.h"

// An Inventor for the case, which must outlive it; for the caller to g_free.
Inventor *inventor_new(const Case *c);

// How many of the moves the case's cluster and its `explore:` allow.
size_t inventor_move_count(const Inventor *inventor);

#endif
