// Random search. Half of the runs add one deviation to the plain run. The others add one to a
// schedule that showed something new earlier in the same batch. Where the subject invents, nearly
// all build on such a schedule, and two in three add to its story.
#ifndef SIM_SEARCH_RANDOM_H
#define SIM_SEARCH_RANDOM_H

#include "sim/search/batch.h"

uint64_t random_batch_count(const Subject *subject, const SearchPlan *plan);

// The first batch begins with the plain run. Returns false if it was stopped.
bool random_batch_run(Batch *batch);

#endif
