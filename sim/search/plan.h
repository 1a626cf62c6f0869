// What a search is asked to do, and how it may refuse.
#ifndef SIM_SEARCH_PLAN_H
#define SIM_SEARCH_PLAN_H

#include <glib.h>

#include "sim/base.h"
#include "sim/clock.h"

// The input is at fault. A process that cannot start or dies gives a G_SPAWN_ERROR.
#define SEARCH_ERROR (search_error_quark())
GQuark search_error_quark(void);
typedef enum { SEARCH_ERROR_FAILURE /* an Outcome's */, SEARCH_ERROR_TOO_LARGE } SearchError;

enum { MAX_SEARCH_DEPTH = 8 };

// Asked ten times a second, and after a signal. Returns false to stop the search.
typedef struct SearchWatcher {
    bool (*go_on)(struct SearchWatcher *watcher, uint64_t runs, uint64_t violating_runs);
} SearchWatcher;

typedef struct {
    uint64_t seed;
    uint64_t runs;          // of a random search, over all shards; 0 for no limit
    uint32_t depth;         // 0 for a random search
    Duration time;          // on the wall clock; 0 for no limit. The plain run is never skipped.
    Duration time_kept;     // of that, what it leaves to the caller once a run has gone wrong
    uint32_t shard, shards; // from 1; both 0 for the whole
    uint32_t jobs;          // 0 counts as 1
    SearchWatcher *watcher; // may be NULL
} SearchPlan;

// The delays that an exhaustive search tries below a site's longest, which it tries too; and into
// how many equal parts it cuts a window.
extern const Duration menu_delays[4];
enum { MENU_WINDOW_PARTS = 10 };

#endif
