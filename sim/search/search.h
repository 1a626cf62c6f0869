// Searches the schedules of a subject, at random or exhaustively, in several processes.
//
// A search is a fixed sequence of batches, each a pure function of the seed and its number. Shards
// take every Nth batch, and a shard's processes take its batches as they become free. So the result
// does not depend on the number of processes, and shards add up to the whole.
#ifndef SIM_SEARCH_SEARCH_H
#define SIM_SEARCH_SEARCH_H

#include "sim/search/tally.h"

#define SEARCH_ERROR (search_error_quark())
GQuark search_error_quark(void);

enum { MAX_SEARCH_DEPTH = 8, MAX_SEARCH_JOBS = 512 };

// Asked ten times a second, and after a signal. Returns false to stop the search.
typedef struct SearchWatcher {
    bool (*go_on)(struct SearchWatcher *watcher, uint64_t runs, uint64_t violating_runs);
} SearchWatcher;

typedef struct {
    uint64_t seed;
    uint64_t runs;          // of a random search, over all shards; 0 for no limit
    uint32_t depth;         // 0 for a random search
    Duration time;          // on the wall clock; 0 for no limit
    uint32_t shard, shards; // from 1; both 0 for the whole
    uint32_t jobs;          // 0 counts as 1
    SearchWatcher *watcher; // may be NULL
} SearchPlan;

typedef enum { SEARCH_FINISHED, SEARCH_OUT_OF_TIME, SEARCH_INTERRUPTED } SearchEnd;

typedef struct {
    SearchEnd end;
    uint64_t runs, violating_runs;
    uint64_t targets;       // the places where the plain run may deviate
    uint32_t depth_covered; // by an exhaustive search, in full
    GArray *sightings;      // of Sighting, folded; the caller frees it
} SearchResult;

// Fails if a process cannot be started or dies. Then `fatal` has the schedule that it was running.
bool search_run(Subject *subject, const SearchPlan *plan, SearchResult *result, Schedule *fatal,
                GError **error);

// The delays that an exhaustive search tries below a site's longest, which it tries too; and into
// how many equal parts it cuts a window.
extern const Duration menu_delays[4];
enum { MENU_WINDOW_PARTS = 10 };

#endif
