// Between search.c, which shares out batches, and the two ways of filling one.
#ifndef SIM_SEARCH_BATCH_H
#define SIM_SEARCH_BATCH_H

#include "sim/search/aim.h"
#include "sim/search/search.h"

typedef struct Worker Worker;

typedef struct {
    Worker *worker;
    Subject *subject;
    const SearchPlan *plan;
    const Aim *plain;
    uint64_t number;
} Batch;

// Runs a schedule and counts it. Returns false, having run nothing, once the search must stop.
bool batch_try(const Batch *batch, const Schedule *schedule, Novelty *novelty, Outcome *outcome);

// The first batch of either begins with the plain run. They return false if they were stopped.
uint64_t random_batch_count(const SearchPlan *plan);
bool random_batch_run(const Batch *batch);

// Batch number `d * targets + t` has the schedules of d + 1 deviations that begin at target t.
bool exhaustive_batch_run(const Batch *batch);

#endif
