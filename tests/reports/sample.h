// Made-up records that use every member, and a scratch folder for databases.
#ifndef TESTS_REPORTS_SAMPLE_H
#define TESTS_REPORTS_SAMPLE_H

#include "reports/store/searches.h"

// Equal seeds give equal records. `rows` is the number of changes, and of events.
RunRecord *sample_run(uint64_t seed, guint rows);
SearchRecord *sample_search(uint64_t seed);

// Compares member by member, without the layouts that are under test.
bool runs_are_equal(const RunRecord *a, const RunRecord *b);

typedef struct {
    char *folder;
    char *db, *other_db; // paths in it
} Scratch;

Scratch scratch_new(void);
void scratch_clear(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_clear)

// Opens it for writing and starts an invocation, or aborts.
Results *scratch_open(const char *path);

// Runs SQL on a connection of its own, and gives the last value as a number; -1 on an error.
int64_t scratch_query(const char *path, const char *sql);

#endif
