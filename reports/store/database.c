// Opening and closing a database, its statements and its transactions.
#include "reports/store/database.h"

#include <sys/stat.h>

#include "reports/output.h"
#include "reports/store/schema.h"

enum { LOCK_PATIENCE_MS = 5 * 60 * 1000 };

static bool fail_foreign(const char *path, GError **error) {
    return fail_input(error, "%s is not a database of scalerace's", path);
}

// Sets the error from the connection's last one, and returns false.
static bool database_fail(const Results *results, GError **error) {
    const char *message = sqlite3_errmsg(results->db);
    int cause = sqlite3_system_errno(results->db);
    switch (sqlite3_errcode(results->db)) {
    case SQLITE_NOTADB:
        return fail_foreign(results->path, error);
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        return fail_input(error, "the database %s is damaged: %s", results->path, message);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        if (cause != 0)
            return fail_environment(error, "%s: %s (%s)", results->path, message,
                                    g_strerror(cause));
        break;
    default:
        break;
    }
    return fail_environment(error, "%s: %s", results->path, message);
}

bool database_execute(Results *results, const char *sql, GError **error) {
    return sqlite3_exec(results->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(results, error);
}

sqlite3_stmt *database_prepare(Results *results, const char *sql, GError **error) {
    sqlite3_stmt *statement = g_hash_table_lookup(results->statements, sql);
    if (statement != NULL)
        return statement;
    if (sqlite3_prepare_v3(results->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) !=
        SQLITE_OK) {
        database_fail(results, error);
        return NULL;
    }
    g_hash_table_insert(results->statements, g_strdup(sql), statement);
    return statement;
}

bool database_finish(Results *results, sqlite3_stmt *statement, int status, GError **error) {
    bool succeeded = status == SQLITE_DONE || database_fail(results, error);
    sqlite3_reset(statement);
    return succeeded;
}

bool database_step(Results *results, sqlite3_stmt *statement, int64_t *value, GError **error) {
    int status = sqlite3_step(statement);
    if (status == SQLITE_ROW && value != NULL) {
        *value = sqlite3_column_int64(statement, 0);
        status = SQLITE_DONE;
    }
    return database_finish(results, statement, status, error);
}

bool results_begin(Results *results, GError **error) {
    // A deferred transaction that began by reading could not wait for the lock.
    if (results->depth == 0 && !database_execute(results, "BEGIN IMMEDIATE", error))
        return false;
    results->depth++;
    return true;
}

bool results_end(Results *results, bool succeeded, GError **error) {
    if (--results->depth > 0)
        return succeeded;
    if (succeeded && database_execute(results, "COMMIT", error))
        return true;
    database_execute(results, "ROLLBACK", NULL); // fails if SQLite has rolled back by itself
    return false;
}

// Fails unless the database is ours, or has nothing in it yet.
static bool identify(Results *results, bool *is_blank, GError **error) {
    sqlite3_stmt *statement = database_prepare(
        results,
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version",
        error);
    if (statement == NULL)
        return false;
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW)
        return database_finish(results, statement, status, error);
    int application = sqlite3_column_int(statement, 0);
    int version = sqlite3_column_int(statement, 1);
    *is_blank = application == 0 && version == 0 && sqlite3_column_int(statement, 2) == 0;
    sqlite3_reset(statement);
    if (*is_blank)
        return true;
    if (application != APPLICATION_ID)
        return fail_foreign(results->path, error);
    return version == SCHEMA_VERSION ||
           fail_input(error,
                      "%s has schema version %d, and this scalerace knows only up to %d; "
                      "use a newer one, or another database",
                      results->path, version, SCHEMA_VERSION);
}

// The log makes a commit cheap. Switching to it or from it changes only a few bytes of the file's
// header, which is whole either way, so neither waits for the disk.
static bool start_log(Results *results, GError **error) {
    if (!database_execute(results, "PRAGMA synchronous = OFF", error))
        return false;
    // SQLite does not wait for the lock that this takes.
    for (int waited_ms = 0; !database_execute(results, "PRAGMA journal_mode = WAL", NULL);
         waited_ms++) {
        if (sqlite3_errcode(results->db) != SQLITE_BUSY || waited_ms == LOCK_PATIENCE_MS)
            return database_fail(results, error);
        g_usleep(1000);
    }
    results->has_log = true;
    return database_execute(results, "PRAGMA synchronous = NORMAL", error);
}

// The last writer leaves a plain file: one with a log cannot be read in a read-only folder. While
// others have it open this fails, which is harmless.
static void end_log(Results *results) {
    sqlite3_busy_timeout(results->db, 0);
    if (sqlite3_wal_checkpoint_v2(results->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL) ==
        SQLITE_OK)
        database_execute(results, "PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE", NULL);
}

static bool create_schema(Results *results, GError **error) {
    if (!results_begin(results, error))
        return false;
    g_autofree char *sql = schema_sql();
    bool is_blank = false; // another process may have been faster
    bool succeeded =
        identify(results, &is_blank, error) && (!is_blank || database_execute(results, sql, error));
    return results_end(results, succeeded, error);
}

static bool connect_to(Results *results, ResultsMode mode, GError **error) {
    // SQLite gives some relative names a meaning of their own. Readers ask for write access too,
    // since only then is the log tidied away when they close.
    g_autofree char *path =
        g_build_filename(g_path_is_absolute(results->path) ? "" : ".", results->path, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                (mode == RESULTS_WRITE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, &results->db, flags, NULL) != SQLITE_OK)
        return database_fail(results, error);
    sqlite3_busy_timeout(results->db, LOCK_PATIENCE_MS);
    bool is_blank = false;
    if (!identify(results, &is_blank, error))
        return false;
    if (mode == RESULTS_READ)
        return !is_blank || fail_input(error, "%s has no results", results->path);
    return start_log(results, error) && (!is_blank || create_schema(results, error));
}

static bool check_path(const char *path, ResultsMode mode, GError **error) {
    if (*path == '\0')
        return fail_input(error, "the database's name is empty");
    struct stat file;
    // SQLite would take a file of one byte for an empty one, and overwrite it.
    if (stat(path, &file) == 0)
        return (S_ISREG(file.st_mode) && file.st_size != 1) || fail_foreign(path, error);
    if (mode == RESULTS_READ)
        return fail_input(error, "there is no database %s; `scalerace run` makes one", path);
    return output_make_folder_for(path, error);
}

static void finalize_statement(gpointer statement) {
    sqlite3_finalize(statement);
}

Results *results_open(const char *path, ResultsMode mode, GError **error) {
    if (!check_path(path, mode, error))
        return NULL;
    g_autoptr(Results) results = g_new0(Results, 1);
    results->path = g_strdup(path);
    results->statements =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize_statement);
    results->strings = g_string_chunk_new(4096);
    if (!connect_to(results, mode, error))
        return NULL;
    output_protect(path);
    return g_steal_pointer(&results);
}

void results_close(Results *results) {
    g_hash_table_unref(results->statements);
    if (results->has_log)
        end_log(results);
    sqlite3_close(results->db);
    g_string_chunk_free(results->strings);
    g_free(results->path);
    g_free(results);
}
