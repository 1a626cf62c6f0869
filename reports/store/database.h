// What the files of the store share: the connection, and SQL made from layouts.
#ifndef REPORTS_STORE_DATABASE_H
#define REPORTS_STORE_DATABASE_H

#include <sqlite3.h>

#include "reports/store/store.h"

struct Results {
    sqlite3 *db;
    char *path; // as the user gave it
    int depth;  // of results_begin
    bool has_log;
    int64_t invocation_id;
    GHashTable *statements; // prepared ones, by their SQL
    GStringChunk *strings;  // for what readers are handed
};

// A row of `words`, whose `seq` is the number that stands for the text.
typedef struct {
    const char *text;
} Word;

extern const Layout word_layout;

// Sets the error from the connection's last one, and returns false.
bool database_fail(const Results *results, GError **error);

bool database_execute(Results *results, const char *sql, GError **error);

// The statement belongs to `results`, and is ready to be bound.
sqlite3_stmt *database_prepare(Results *results, const char *sql, GError **error);

// Steps a statement once, and resets it. If it gives a row, `value` gets the first column.
bool database_step(Results *results, sqlite3_stmt *statement, int64_t *value, GError **error);

// Resets a statement whose last step gave `status`, and returns whether it ran to its end.
bool database_finish(Results *results, sqlite3_stmt *statement, int status, GError **error);

// Appends ", name" for each column.
void layout_append_names(const Layout *layout, GString *sql);

static inline const char *layout_table(const Layout *layout) {
    return layout->interned_name != NULL ? layout->interned_name : layout->name;
}

static inline const char *layout_owner_column(const Layout *layout) {
    return layout->owner == OWNER_RUN ? "run_id" : "invocation_id";
}

static inline bool column_has_words(const Column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_ENUM;
}

#endif
