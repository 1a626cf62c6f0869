// Loading runs and other rows. A database may have been edited by hand, so no number from it is
// trusted as an index.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reports/store/database.h"

typedef struct {
    GStringChunk *strings; // where texts are kept
    GArray *words;         // of Word: the run's, for an interned table; otherwise NULL
} Texts;

static const char *text_at(sqlite3_stmt *statement, int index, Texts texts) {
    if (texts.words != NULL) {
        int64_t number = sqlite3_column_int64(statement, index);
        return number >= 1 && number <= texts.words->len
                   ? g_array_index(texts.words, Word, number - 1).text
                   : "";
    }
    const char *text = (const char *)sqlite3_column_text(statement, index);
    return g_string_chunk_insert_const(texts.strings, text != NULL ? text : "");
}

static unsigned enum_value(const Column *column, const char *word) {
    unsigned value = column->word_count - 1;
    while (value > 0 && strcmp(column->words[value], word) != 0)
        value--;
    return value;
}

static void read_column(sqlite3_stmt *statement, int index, const Column *column, void *row,
                        Texts texts) {
    void *value = column_in(column, row);
    switch (column->type) {
    case COLUMN_TEXT:
        *(const char **)value = text_at(statement, index, texts);
        break;
    case COLUMN_ENUM:
        *(unsigned *)value = enum_value(column, text_at(statement, index, texts));
        break;
    case COLUMN_BOOLEAN:
        *(bool *)value = sqlite3_column_int(statement, index) != 0;
        break;
    case COLUMN_INT:
        *(int *)value = sqlite3_column_int(statement, index);
        break;
    case COLUMN_UINT32:
        *(uint32_t *)value = (uint32_t)sqlite3_column_int64(statement, index);
        break;
    case COLUMN_INT64:
    case COLUMN_RUN_ID:
        *(int64_t *)value = sqlite3_column_int64(statement, index);
        break;
    case COLUMN_REAL:
        *(double *)value = sqlite3_column_type(statement, index) != SQLITE_NULL
                               ? sqlite3_column_double(statement, index)
                               : NAN;
        break;
    }
}

// `clauses` may use ?1, which stands for `id`.
static sqlite3_stmt *select_from(Results *results, const Layout *layout, const char *clauses,
                                 int64_t id, GError **error) {
    g_autoptr(GString) sql = g_string_new("SELECT NULL");
    layout_append_names(layout, sql);
    g_string_append_printf(sql, " FROM %s %s", layout_table(layout), clauses);
    sqlite3_stmt *statement = database_prepare(results, sql->str, error);
    if (statement != NULL && sqlite3_bind_parameter_count(statement) > 0)
        sqlite3_bind_int64(statement, 1, id);
    return statement;
}

static void read_row(sqlite3_stmt *statement, const Layout *layout, void *row, Texts texts) {
    for (size_t i = 0; i < layout->column_count; i++)
        read_column(statement, (int)i + 1, &layout->columns[i], row, texts);
}

static bool read_rows(Results *results, const Layout *layout, const char *clauses, int64_t id,
                      GArray *rows, Texts texts, GError **error) {
    sqlite3_stmt *statement = select_from(results, layout, clauses, id, error);
    if (statement == NULL)
        return false;
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        g_array_set_size(rows, rows->len + 1);
        read_row(statement, layout, rows->data + (rows->len - 1) * layout->row_size, texts);
    }
    return database_finish(results, statement, status, error);
}

static GArray *list_rows(Results *results, const Layout *layout, const char *clauses, int64_t id,
                         GError **error) {
    g_autoptr(GArray) rows = g_array_new(FALSE, TRUE, (guint)layout->row_size);
    return read_rows(results, layout, clauses, id, rows, (Texts){results->strings, NULL}, error)
               ? g_steal_pointer(&rows)
               : NULL;
}

GArray *results_invocations(Results *results, GError **error) {
    static const Column columns[] = {
        COLUMN(Invocation, id, "id"),
        COLUMN(Invocation, command, "command"),
        COLUMN(Invocation, command_line, "command_line"),
        COLUMN(Invocation, started_at, "started_at"),
        COLUMN(Invocation, version, "version"),
        COLUMN(Invocation, folder, "folder"),
    };
    static const Layout layout = INVOCATION_LAYOUT("invocations", Invocation, columns);
    return list_rows(results, &layout, "ORDER BY started_at, id", 0, error);
}

GArray *results_rows(Results *results, const Layout *layout, int64_t invocation_id,
                     GError **error) {
    return list_rows(results, layout, "WHERE invocation_id = ?1 ORDER BY seq", invocation_id,
                     error);
}

GArray *results_joined_findings(Results *results, GError **error) {
    static const Column columns[] = {
        COLUMN(JoinedFinding, scenario, "scenario"), COLUMN(JoinedFinding, case_name, "case_name"),
        COLUMN(JoinedFinding, profiles, "profiles"), COLUMN(JoinedFinding, check, "check_name"),
        COLUMN(JoinedFinding, cause, "cause"),       COLUMN(JoinedFinding, runs, "runs"),
        COLUMN(JoinedFinding, searched, "searched"), COLUMN(JoinedFinding, run_id, "run_id"),
    };
    static const Layout layout = INVOCATION_LAYOUT("causes", JoinedFinding, columns);
    return list_rows(results, &layout, "ORDER BY scenario, case_name, profiles, runs DESC, cause",
                     0, error);
}

GArray *results_run_ids(Results *results, int64_t invocation_id, GError **error) {
    static const Column column = {.name = "id", .type = COLUMN_INT64};
    static const Layout layout = {
        .name = "runs", .row_size = sizeof(int64_t), .columns = &column, .column_count = 1};
    return results_rows(results, &layout, invocation_id, error);
}

static bool read_head(Results *results, RunRecord *record, GError **error) {
    sqlite3_stmt *statement = select_from(results, &run_layout, "WHERE id = ?1", record->id, error);
    if (statement == NULL)
        return false;
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW)
        return database_finish(results, statement, status, error) &&
               fail_input(error, "%s has no run %" PRId64, results->path, record->id);
    read_row(statement, &run_layout, record, (Texts){record->strings, NULL});
    sqlite3_reset(statement);
    return true;
}

// Readers follow causes back through the events, and count on arriving.
static void drop_impossible_causes(RunRecord *record) {
    for (guint i = 0; i < record->events->len; i++) {
        RecordedEvent *event = &g_array_index(record->events, RecordedEvent, i);
        if (event->cause > i)
            event->cause = NO_EVENT;
    }
    for (guint i = 0; i < record->changes->len; i++) {
        RecordedChange *change = &g_array_index(record->changes, RecordedChange, i);
        if (change->event > record->events->len)
            change->event = NO_EVENT;
    }
    for (guint i = 0; i < record->violations->len; i++) {
        RecordedViolation *violation = &g_array_index(record->violations, RecordedViolation, i);
        if (violation->event > record->events->len)
            violation->event = NO_EVENT;
        if (violation->refusal > record->events->len)
            violation->refusal = NO_EVENT;
    }
}

RunRecord *results_load(Results *results, int64_t run_id, Keep keep, GError **error) {
    static const char of_run[] = "WHERE run_id = ?1 ORDER BY seq";
    g_autoptr(RunRecord) record = run_record_new();
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    Texts plain = {record->strings, NULL}, interned = {record->strings, words};
    record->id = run_id;
    if (!read_head(results, record, error))
        return NULL;
    if (keep == KEEP_VERDICTS)
        record->kept = KEEP_VERDICTS;
    else if (!read_rows(results, &word_layout, of_run, run_id, words, plain, error))
        return NULL;
    for (const Layout *const *each = layouts_of_run; *each != NULL; each++) {
        const Layout *layout = *each;
        bool is_long = layout->interned_name != NULL;
        if (is_long && keep == KEEP_VERDICTS)
            continue;
        if (!read_rows(results, layout, of_run, run_id, layout_rows_of(layout, record),
                       is_long ? interned : plain, error))
            return NULL;
    }
    drop_impossible_causes(record);
    return g_steal_pointer(&record);
}

bool results_load_retelling(Results *results, const RunRecord *history, RunRecord **retelling,
                            GError **error) {
    sqlite3_stmt *next =
        database_prepare(results,
                         "SELECT b.id FROM runs AS a JOIN runs AS b USING (invocation_id) "
                         "WHERE a.id = ? AND b.seq = a.seq + 1 AND b.origin_ms = 0",
                         error);
    if (next == NULL)
        return false;
    int64_t id = 0;
    sqlite3_bind_int64(next, 1, history->id);
    if (!database_step(results, next, &id, error))
        return false;
    *retelling = id != 0 ? results_load(results, id, KEEP_TRACE, error) : NULL;
    return id == 0 || *retelling != NULL;
}

bool results_finding_of_run(Results *results, int64_t run_id, int64_t *index, GError **error) {
    sqlite3_stmt *query =
        database_prepare(results, "SELECT violation_index FROM findings WHERE run_id = ?", error);
    *index = -1;
    if (query == NULL)
        return false;
    sqlite3_bind_int64(query, 1, run_id);
    return database_step(results, query, index, error);
}
