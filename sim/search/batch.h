// One batch of a search's runs. search.c shares them out; random.c and exhaustive.c fill them.
#ifndef SIM_SEARCH_BATCH_H
#define SIM_SEARCH_BATCH_H

#include <stdatomic.h>
#include <sys/types.h>

#include "sim/search/aim.h"
#include "sim/search/plan.h"
#include "sim/search/tally.h"

enum { CACHE_LINE = 64 };

// What the parent may read of a worker at any time.
typedef struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t runs;
    _Atomic uint64_t violating_runs;
    uint64_t unfinished_batch; // the first that it left undone
    ProbeSet probes;
    Schedule running;
} Worker;

// In memory that all the processes share.
typedef struct {
    _Atomic uint64_t batches_taken;
    _Atomic gint64 deadline_us; // on the monotonic clock
    pid_t parent;
    Worker workers[];
} Crew;

typedef struct {
    Subject *subject;
    const SearchPlan *plan;
    const Aim *plain;
    const Novelty *plain_novelty;
    gint64 early_deadline_us; // in force once a run has gone wrong
    Crew *crew;
    Worker *worker;
    Tally *tally;
    GError **error;
    uint64_t number;
    uint64_t rank; // of the next run
} Batch;

// Runs a schedule and counts it. Returns false, having counted nothing, once the search must stop.
bool batch_try(Batch *batch, const Schedule *schedule, Novelty *novelty, Outcome *outcome);

#endif
