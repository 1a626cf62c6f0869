// Saving runs and other rows.
#include "config.h"

#include "reports/store/database.h"
#include "reports/store/schema.h"

// Executing a statement costs several times what a row does.
enum { ROWS_A_STATEMENT = 100 };

// Numbers a run's texts. A record keeps equal texts at one address, so none is compared.
typedef struct {
    GHashTable *numbers; // by address
    GArray *words;       // of Word; the first is number 1
} Vocabulary;

static int number_of(Vocabulary *vocabulary, const char *text) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->numbers, text));
    if (number == 0) {
        number = g_array_append_vals(vocabulary->words, &(Word){text}, 1)->len;
        g_hash_table_insert(vocabulary->numbers, (gpointer)text, GUINT_TO_POINTER(number));
    }
    return (int)number;
}

static void bind_text(sqlite3_stmt *statement, int index, const char *text,
                      Vocabulary *vocabulary) {
    if (vocabulary != NULL)
        sqlite3_bind_int(statement, index, number_of(vocabulary, text));
    else
        sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC);
}

static void bind_column(sqlite3_stmt *statement, int index, const Column *column, const void *row,
                        Vocabulary *vocabulary) {
    const void *value = column_in(column, row);
    switch (column->type) {
    case COLUMN_TEXT:
        bind_text(statement, index, column_text(column, row), vocabulary);
        break;
    case COLUMN_ENUM:
        bind_text(statement, index, column->words[*(const unsigned *)value], vocabulary);
        break;
    case COLUMN_BOOLEAN:
        sqlite3_bind_int(statement, index, *(const bool *)value);
        break;
    case COLUMN_INT:
        sqlite3_bind_int(statement, index, *(const int *)value);
        break;
    case COLUMN_UINT32:
        sqlite3_bind_int64(statement, index, *(const uint32_t *)value);
        break;
    case COLUMN_INT64:
    case COLUMN_RUN_ID:
        sqlite3_bind_int64(statement, index, *(const int64_t *)value);
        break;
    case COLUMN_REAL:
        sqlite3_bind_double(statement, index, *(const double *)value);
        break;
    }
}

// ?1 is the owner, ?2 the `seq` before the first row, and the rows' columns follow.
static sqlite3_stmt *prepare_insert(Results *results, const Layout *layout, size_t rows,
                                    GError **error) {
    g_autoptr(GString) sql = g_string_new(NULL);
    // OR FAIL spares SQLite a journal for each statement; the whole transaction is undone anyway.
    g_string_printf(sql, "INSERT OR FAIL INTO %s (%s, seq", layout_table(layout),
                    layout_owner_column(layout));
    layout_append_names(layout, sql);
    g_string_append(sql, ") VALUES ");
    for (size_t row = 1; row <= rows; row++) {
        g_string_append_printf(sql, "(?1, ?2 + %zu", row);
        for (size_t i = 0; i < layout->column_count; i++)
            g_string_append(sql, ",?");
        g_string_append(sql, row < rows ? ")," : ")");
    }
    return database_prepare(results, sql->str, error);
}

typedef struct {
    const Layout *layout;
    int64_t owner_id;
    int64_t last_seq;
    const char *rows;
    size_t count;
    Vocabulary *vocabulary; // or NULL, to store texts as they are
} Insertion;

// Inserts as many whole batches as there are rows for.
static bool insert_batches(Results *results, Insertion *todo, size_t batch, GError **error) {
    const Layout *layout = todo->layout;
    sqlite3_stmt *statement = prepare_insert(results, layout, batch, error);
    if (statement == NULL)
        return false;
    sqlite3_bind_int64(statement, 1, todo->owner_id);
    for (; todo->count >= batch; todo->count -= batch, todo->last_seq += (int64_t)batch) {
        int index = 2;
        sqlite3_bind_int64(statement, index, todo->last_seq);
        for (size_t row = 0; row < batch; row++, todo->rows += layout->row_size)
            for (size_t i = 0; i < layout->column_count; i++)
                bind_column(statement, ++index, &layout->columns[i], todo->rows, todo->vocabulary);
        if (!database_step(results, statement, NULL, error))
            return false;
    }
    return true;
}

static bool insert(Results *results, Insertion todo, GError **error) {
    // Preparing the long statement pays only after a few uses.
    if (todo.count >= 10 * ROWS_A_STATEMENT &&
        !insert_batches(results, &todo, ROWS_A_STATEMENT, error))
        return false;
    return todo.count == 0 || insert_batches(results, &todo, 1, error);
}

bool results_start(Results *results, const char *command, const char *command_line,
                   GError **error) {
    sqlite3_stmt *statement = database_prepare(
        results,
        "INSERT INTO invocations (uuid, started_at, command, command_line, version, folder) "
        "VALUES (lower(hex(randomblob(16))), strftime('%Y-%m-%dT%H:%M:%fZ'), ?, ?, ?, ?)",
        error);
    if (statement == NULL)
        return false;
    sqlite3_bind_text(statement, 1, command, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, command_line, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 3, PACKAGE_VERSION, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 4, g_get_current_dir(), -1, g_free);
    if (!database_step(results, statement, NULL, error))
        return false;
    results->invocation_id = sqlite3_last_insert_rowid(results->db);
    return true;
}

static bool append(Results *results, const Layout *layout, const void *rows, size_t count,
                   int64_t *seq, GError **error) {
    g_assert(results->invocation_id != 0 && layout->owner == OWNER_INVOCATION);
    g_autofree char *sql =
        g_strdup_printf("SELECT max(seq) FROM %s WHERE invocation_id = ?", layout->name);
    sqlite3_stmt *last = database_prepare(results, sql, error);
    if (last == NULL || !results_begin(results, error))
        return false;
    Insertion todo = {
        .layout = layout, .owner_id = results->invocation_id, .rows = rows, .count = count};
    sqlite3_bind_int64(last, 1, todo.owner_id);
    bool succeeded =
        database_step(results, last, &todo.last_seq, error) && insert(results, todo, error);
    if (seq != NULL)
        *seq = todo.last_seq + 1;
    return results_end(results, succeeded, error);
}

bool results_append(Results *results, const Layout *layout, const void *row, int64_t *seq,
                    GError **error) {
    return append(results, layout, row, 1, seq, error);
}

bool results_append_all(Results *results, const Layout *layout, const GArray *rows,
                        GError **error) {
    return append(results, layout, rows->data, rows->len, NULL, error);
}

static bool insert_rows_of_run(Results *results, const RunRecord *record, int64_t id,
                               GError **error) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
    Vocabulary vocabulary = {numbers, words};
    for (const Layout *const *layout = layouts_of_run; *layout != NULL; layout++) {
        const GArray *rows = layout_rows_of(*layout, record);
        Insertion todo = {.layout = *layout,
                          .owner_id = id,
                          .rows = rows->data,
                          .count = rows->len,
                          .vocabulary = (*layout)->interned_name != NULL ? &vocabulary : NULL};
        if (!insert(results, todo, error))
            return false;
    }
    Insertion todo = {
        .layout = &word_layout, .owner_id = id, .rows = words->data, .count = words->len};
    return insert(results, todo, error);
}

static bool fill_outcomes(Results *results, int64_t id, GError **error) {
    g_autoptr(GString) sql = g_string_new(NULL);
    schema_append_outcomes(sql, "id = ?");
    sqlite3_stmt *statement = database_prepare(results, sql->str, error);
    if (statement == NULL)
        return false;
    sqlite3_bind_int64(statement, 1, id);
    return database_step(results, statement, NULL, error);
}

bool results_save(Results *results, RunRecord *record, GError **error) {
    if (!results_begin(results, error))
        return false;
    bool succeeded = results_append(results, &run_layout, record, NULL, error);
    int64_t id = sqlite3_last_insert_rowid(results->db);
    succeeded = succeeded && insert_rows_of_run(results, record, id, error) &&
                fill_outcomes(results, id, error);
    if (!results_end(results, succeeded, error))
        return false;
    record->id = id;
    return true;
}
