// Searches the schedules of a subject, at random or exhaustively, in several processes.
//
// A search is a fixed sequence of batches, each a pure function of the seed and its number. Shards
// take every Nth batch, and a shard's processes take its batches as they become free. So the result
// does not depend on the number of processes, and shards add up to the whole.
#ifndef SIM_SEARCH_SEARCH_H
#define SIM_SEARCH_SEARCH_H

#include "sim/search/plan.h"
#include "sim/search/tally.h"

typedef enum { SEARCH_FINISHED, SEARCH_OUT_OF_TIME, SEARCH_INTERRUPTED } SearchEnd;

// What a search has covered.
typedef struct {
    SearchEnd end;
    uint64_t runs, violating_runs;
    uint64_t places; // where the plain run may deviate
    uint32_t depth;  // that an exhaustive search has finished
    ProbeSet probes; // that any run reached
} Coverage;

// Returns the runs that went wrong, for the caller to free. If a process dies, `fatal` has the
// schedule that it was running; after any other error it is empty.
Tally *search_run(Subject *subject, const SearchPlan *plan, Coverage *coverage, Schedule *fatal,
                  GError **error);

#endif
