// What the files of the store share: the connection and its statements.
#ifndef REPORTS_STORE_DATABASE_H
#define REPORTS_STORE_DATABASE_H

#include <sqlite3.h>

#include "reports/store/store.h"

struct Results {
    sqlite3 *db;
    char *path; // as the user gave it
    char *copy; // the temporary folder of a reader's own copy, or NULL
    int depth;  // of results_begin
    bool has_log;
    int64_t invocation_id;
    GHashTable *statements; // prepared ones, by their SQL
    GStringChunk *strings;  // for what readers are handed
};

bool database_execute(Results *results, const char *sql, GError **error);

// The statement belongs to `results`, and is ready to be bound.
sqlite3_stmt *database_prepare(Results *results, const char *sql, GError **error);

// Steps a statement once, and resets it. If it gives a row, `value` gets the first column.
bool database_step(Results *results, sqlite3_stmt *statement, int64_t *value, GError **error);

// Resets a statement whose last step gave `status`, and returns whether it ran to its end.
bool database_finish(Results *results, sqlite3_stmt *statement, int status, GError **error);

#endif
