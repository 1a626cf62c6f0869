// Puts a search and its findings into the words that are printed and stored.
#ifndef REPORTS_SEARCH_RECORD_H
#define REPORTS_SEARCH_RECORD_H

#include "analysis/search/explore.h"
#include "analysis/search/results.h"

// Takes the findings' runs.
SearchRecord *search_record_of(Exploration *exploration);

// One line for each deviation. For the caller to free, like the next.
char *schedule_describe(const Case *c, const Schedule *schedule);

// "a late machine cache in mcm and a crash of provider"
char *route_describe(const Route *route);

#endif
