// The latest stored results: of each case, history, search and sweep, and of `compare`.
#ifndef REPORTS_STORE_LATEST_H
#define REPORTS_STORE_LATEST_H

#include "reports/store/comparisons.h"
#include "reports/store/searches.h"
#include "reports/store/sweeps.h"

// Why a result may no longer hold.
typedef enum { STANDING_CURRENT, STANDING_FILE_GONE, STANDING_FILE_BROKEN } Standing;

typedef struct {
    const Invocation *invocation;
    const char *path;
    Standing standing;
    union {
        RunRecord *run; // without its changes
        const BadFile *bad_file;
        SearchRecord *search; // with its findings' traces
        SweepRecord *sweep;
    };
} LatestResult;

// The arrays of results are in the order in which each first came.
typedef struct {
    // A case that ran under two policies counts twice, but runs of a scenario's earlier text do
    // not.
    GArray *runs;
    GArray *histories;
    GArray *bad_files; // that have not loaded since
    GArray *searches;  // one for each case, policy, seed, depth and shard
    GArray *sweeps;    // one for each case, policy and pair of axes

    // Of the last `compare` that made any.
    GPtrArray *comparisons;
    const Invocation *compared_by;

    GArray *invocations;
} Latest;

// Its texts last as long as `results`.
Latest *latest_load(Results *results, GError **error);
void latest_free(Latest *latest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Latest, latest_free)

typedef struct {
    int64_t id;
} LatestRun;

// Of LatestRun: only the ids of its `runs`.
GArray *latest_runs(Results *results, GError **error);

// Of SearchRecord, which the array owns: only its `searches`.
GPtrArray *latest_searches(Results *results, GError **error);

#endif
