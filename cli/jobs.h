// --jobs: doing numbered pieces of work in forked processes.
//
// Results reach the parent in order of their numbers, whichever job is faster. So as long as a
// piece depends on its number alone, nothing depends on the number of jobs.
#ifndef CLI_JOBS_H
#define CLI_JOBS_H

#include "reports/error.h"

// Embedded in the caller's state, which the callbacks find with CONTAINER_OF.
typedef struct Work Work;
struct Work {
    size_t count;

    // Appends the piece's result to `out`, or sets a REPORT_ERROR. It runs in a child, or with one
    // job in the parent, so it must change nothing that `collect` reads, and must not print or use
    // the database.
    bool (*produce)(Work *work, size_t index, GByteArray *out, GError **error);

    // Runs in the parent.
    bool (*collect)(Work *work, size_t index, const guint8 *bytes, size_t length, GError **error);
};

// Ends at the first piece that fails, and if a process cannot start or dies. Children inherit the
// parent's signal handlers.
bool jobs_run(Work *work, unsigned job_count, GError **error);

#endif
