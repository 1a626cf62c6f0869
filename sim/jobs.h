// Does numbered pieces of work in forked processes: each maps its own task stacks, and a crash in
// one cannot spoil the report.
//
// Results reach the parent in order of their numbers, whichever job is faster. So as long as a
// piece depends on its number alone, nothing depends on the number of jobs.
#ifndef SIM_JOBS_H
#define SIM_JOBS_H

#include <glib.h>

#include "sim/base.h"

// Embedded in the caller's state, which the callbacks find with CONTAINER_OF.
typedef struct Work Work;
struct Work {
    size_t count;

    // Appends the piece's result to `out`. It runs in a child, or with one job in the parent, so it
    // must change nothing that `collect` reads, and must not print or use the database.
    bool (*produce)(Work *work, size_t index, GByteArray *out, GError **error);

    // Runs in the parent.
    bool (*collect)(Work *work, size_t index, const guint8 *bytes, size_t length, GError **error);
};

// Ends at the first piece that fails, with its error; and with a G_SPAWN_ERROR if a process cannot
// start (G_SPAWN_ERROR_FORK) or dies. Children inherit the parent's signal handlers.
bool jobs_run(Work *work, unsigned job_count, GError **error);

// Embedded in the caller's state.
typedef struct Supervisor {
    void (*tick)(struct Supervisor *supervisor); // ten times a second, and after a signal
    size_t fatal_piece;                          // what a job that died was working on
} Supervisor;

// Like jobs_run, but forks even a single job, so that the parent is free to watch.
bool jobs_supervise(Work *work, unsigned job_count, Supervisor *supervisor, GError **error);

// Zeroed memory that jobs share with the parent, or NULL with a G_SPAWN_ERROR.
void *jobs_share(size_t size, GError **error);
void jobs_unshare(void *memory, size_t size);

#endif
