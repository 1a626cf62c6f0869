// The latest stored results: of each case, of each search, and of `compare`.
#ifndef REPORTS_STORE_LATEST_H
#define REPORTS_STORE_LATEST_H

#include "reports/store/comparisons.h"
#include "reports/store/searches.h"

typedef struct {
    int64_t id;
    char *replay; // the command that runs it again
} LatestRun;

// Of LatestRun, in the order in which the cases first ran. A case that ran under two policies
// counts twice, but runs of a scenario's earlier text do not count.
GArray *latest_runs(Results *results, GError **error);

// Of SearchRecord, with their findings' traces. A search is replaced by a later one of the same
// case, policy, seed, depth and shard.
GPtrArray *latest_searches(Results *results, GError **error);

// Of ComparisonRecord: those of the last `compare` that made any, whose command line it gives too.
GPtrArray *latest_comparisons(Results *results, const char **command_line, GError **error);

#endif
