// Opening and closing a database, its statements and its transactions.
#include "config.h"

#include "reports/store/database.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/output.h"
#include "reports/store/schema.h"
#include "reports/store/upgrade.h"

enum { LOCK_PATIENCE_MS = 5 * 60 * 1000, BLANK = 0 };

// A database, and the files of its log.
static const char *const endings[] = {"", "-wal", "-shm"};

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

// Fails unless the database is ours, or has nothing in it yet, which makes its version BLANK.
static bool identify(Results *results, int *version, GError **error) {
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
    *version = sqlite3_column_int(statement, 1);
    const bool is_blank =
        application == 0 && *version == BLANK && sqlite3_column_int(statement, 2) == 0;
    sqlite3_reset(statement);
    if (is_blank)
        return true;
    if (application != APPLICATION_ID || *version < 1)
        return fail_foreign(results->path, error);
    return *version <= SCHEMA_VERSION ||
           fail_input(error,
                      "%s has schema version %d, and this scalerace knows only up to %d; "
                      "use a newer one, or another database",
                      results->path, *version, SCHEMA_VERSION);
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

static char *creation_sql(void) {
    GString *sql = g_string_new(NULL);
    schema_append_tables(sql);
    schema_append_views(sql);
    return g_string_free(sql, FALSE);
}

static bool bring_up_to_date(Results *results, GError **error) {
    if (!results_begin(results, error))
        return false;
    int version = BLANK; // another process may have been faster
    bool succeeded = identify(results, &version, error);
    if (succeeded && version != SCHEMA_VERSION) {
        g_autofree char *sql =
            version == BLANK ? creation_sql() : upgrade_sql(results->db, version);
        succeeded = database_execute(results, sql, error);
    }
    return results_end(results, succeeded, error);
}

static bool connect_to(Results *results, const char *file, ResultsMode mode, int *version,
                       GError **error) {
    g_hash_table_remove_all(results->statements);
    sqlite3_close(results->db);
    // SQLite gives some relative names a meaning of their own. Readers ask for write access too,
    // since only then is the log tidied away when they close.
    g_autofree char *path = g_build_filename(g_path_is_absolute(file) ? "" : ".", file, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                (mode == RESULTS_WRITE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, &results->db, flags, NULL) != SQLITE_OK)
        return database_fail(results, error);
    sqlite3_busy_timeout(results->db, LOCK_PATIENCE_MS);
    return identify(results, version, error);
}

static char *path_of_copy(const Results *results, const char *ending) {
    return g_strconcat(results->copy, "/copy.db", ending, NULL);
}

static bool copy_files(const Results *results, GError **error) {
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        g_autofree char *from = g_strconcat(results->path, endings[i], NULL),
                        *to = path_of_copy(results, endings[i]);
        if (i > 0 && !g_file_test(from, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, error);
        if (file == NULL || !output_append(to, g_mapped_file_get_contents(file),
                                           g_mapped_file_get_length(file), error))
            return false;
    }
    return true;
}

static bool copy_contents(Results *results, const char *to, GError **error) {
    sqlite3_stmt *vacuum = database_prepare(results, "VACUUM INTO ?", error);
    if (vacuum == NULL)
        return false;
    sqlite3_bind_text(vacuum, 1, to, -1, SQLITE_STATIC);
    return database_step(results, vacuum, NULL, error);
}

// A reader works on a copy where reading would take writing: for an older version, and for a log
// in a read-only folder.
static bool open_for_reading(Results *results, GError **error) {
    int version = BLANK;
    g_autoptr(GError) refusal = NULL;
    const bool opened = connect_to(results, results->path, RESULTS_READ, &version, &refusal);
    const int code = sqlite3_errcode(results->db);
    if (!opened && code != SQLITE_READONLY && code != SQLITE_CANTOPEN) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    if (!opened || (version != BLANK && version != SCHEMA_VERSION)) {
        results->copy = g_dir_make_tmp("scalerace-XXXXXX", error);
        g_autofree char *copy = results->copy != NULL ? path_of_copy(results, "") : NULL;
        if (copy == NULL ||
            !(opened ? copy_contents(results, copy, error) : copy_files(results, error)) ||
            !connect_to(results, copy, RESULTS_READ, &version, error))
            return false;
    }
    if (version == BLANK)
        return fail_input(error, "%s has no results", results->path);
    return version == SCHEMA_VERSION || bring_up_to_date(results, error);
}

static bool open_for_writing(Results *results, GError **error) {
    int version = BLANK;
    return connect_to(results, results->path, RESULTS_WRITE, &version, error) &&
           start_log(results, error) &&
           (version == SCHEMA_VERSION || bring_up_to_date(results, error));
}

// SQLite would blame a missing file.
static bool check_writable(const char *path, bool exists, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    const char *refusing = access(folder, W_OK) != 0           ? "its folder"
                           : exists && access(path, W_OK) != 0 ? "the file"
                                                               : NULL;
    return refusing == NULL ||
           fail_environment(error,
                            "cannot store results in %s, since %s cannot be written (%s); name "
                            "another database with --db, or store nothing with --no-db",
                            path, refusing, g_strerror(errno));
}

static bool check_path(const char *path, ResultsMode mode, GError **error) {
    if (*path == '\0')
        return fail_input(error, "the database's name is empty");
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    // SQLite would take a file of one byte for an empty one, and overwrite it.
    if (exists && (!S_ISREG(file.st_mode) || file.st_size == 1))
        return fail_foreign(path, error);
    if (mode == RESULTS_READ)
        return exists ||
               fail_input(error, "there is no database %s; `scalerace run` makes one", path);
    return output_make_folder_for(path, error) && check_writable(path, exists, error);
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
    if (!(mode == RESULTS_READ ? open_for_reading : open_for_writing)(results, error))
        return NULL;
    output_protect(path);
    return g_steal_pointer(&results);
}

void results_close(Results *results) {
    g_hash_table_unref(results->statements);
    if (results->has_log)
        end_log(results);
    sqlite3_close(results->db);
    for (size_t i = 0; results->copy != NULL && i < COUNT_OF(endings); i++) {
        g_autofree char *file = path_of_copy(results, endings[i]);
        g_unlink(file);
    }
    if (results->copy != NULL)
        g_rmdir(results->copy);
    g_free(results->copy);
    g_string_chunk_free(results->strings);
    g_free(results->path);
    g_free(results);
}
