// Merging databases. An invocation is known everywhere by its uuid, and a run or other row by its
// invocation and `seq`. Only the ids differ from one database to the next.
#include "reports/store/database.h"
#include "reports/store/schema.h"

static const char map_invocations[] =
    "INSERT OR IGNORE INTO main.invocations (uuid, started_at, command, command_line, version, "
    "folder)"
    "  SELECT uuid, started_at, command, command_line, version, folder"
    "  FROM other.invocations ORDER BY id;"
    "CREATE TEMP TABLE invocation_map (old INTEGER PRIMARY KEY, new INTEGER);"
    "INSERT INTO invocation_map"
    "  SELECT o.id, m.id FROM other.invocations AS o JOIN main.invocations AS m USING (uuid);"
    "CREATE TEMP TABLE before AS SELECT coalesce(max(id), 0) AS last_run FROM main.runs;";

static const char map_runs[] = "CREATE TEMP TABLE run_map (old INTEGER PRIMARY KEY, new INTEGER);"
                               "INSERT INTO run_map SELECT o.id, m.id FROM other.runs AS o"
                               "  JOIN invocation_map ON old = o.invocation_id"
                               "  JOIN main.runs AS m ON m.invocation_id = new AND m.seq = o.seq;";

static void append_copy(GString *sql, const Layout *layout) {
    const char *table = layout_table(layout), *owner = layout_owner_column(layout);
    g_string_append_printf(sql, "INSERT INTO main.%s (%s, seq", table, owner);
    layout_append_names(layout, sql);
    g_string_append(sql, ") SELECT map.new, o.seq");
    for (size_t i = 0; i < layout->column_count; i++) {
        const char *name = layout->columns[i].name;
        if (layout->columns[i].type == COLUMN_RUN_ID)
            g_string_append_printf(sql, ", coalesce((SELECT new FROM run_map WHERE old = o.%s), 0)",
                                   name);
        else
            g_string_append_printf(sql, ", o.%s", name);
    }
    g_string_append_printf(sql, " FROM %s AS map CROSS JOIN other.%s AS o ON o.%s = map.old WHERE ",
                           layout->owner == OWNER_RUN ? "run_map" : "invocation_map", table, owner);
    if (layout->owner == OWNER_RUN)
        g_string_append(sql, "map.new > (SELECT last_run FROM before)");
    else // the invocation may have been under way when it was last merged
        g_string_append_printf(
            sql, "NOT EXISTS (SELECT 1 FROM main.%s WHERE invocation_id = map.new AND seq = o.seq)",
            table);
    g_string_append(sql, " ORDER BY map.old, o.seq;");
}

static bool copy_all(Results *results, int64_t *added_runs, GError **error) {
    g_autoptr(GString) sql = g_string_new(map_invocations);
    append_copy(sql, &run_layout);
    if (!database_execute(results, sql->str, error))
        return false;
    *added_runs = sqlite3_changes(results->db);

    g_string_assign(sql, map_runs);
    append_copy(sql, &word_layout);
    for (const Layout *const *layout = layouts_of_run; *layout != NULL; layout++)
        append_copy(sql, *layout);
    for (const Layout *const *layout = layouts_of_invocation; *layout != NULL; layout++)
        append_copy(sql, *layout);
    schema_append_outcomes(sql, "id > (SELECT last_run FROM before)");
    g_string_append(sql, "DROP TABLE invocation_map; DROP TABLE run_map; DROP TABLE before;");
    return database_execute(results, sql->str, error);
}

bool results_merge(Results *results, const char *path, int64_t *added_runs, GError **error) {
    g_autoptr(Results) other = results_open(path, RESULTS_READ, error);
    if (other == NULL)
        return false;
    const char *file = sqlite3_db_filename(other->db, "main");
    *added_runs = 0;
    if (g_strcmp0(file, sqlite3_db_filename(results->db, "main")) == 0)
        return true; // as in `merge *.db`

    // Read-only, so that the transaction takes no lock on it.
    g_autofree char *uri = g_filename_to_uri(file, NULL, NULL);
    sqlite3_stmt *attach = database_prepare(results, "ATTACH ? || '?mode=ro' AS other", error);
    if (attach == NULL)
        return false;
    sqlite3_bind_text(attach, 1, uri, -1, SQLITE_STATIC);
    if (!database_step(results, attach, NULL, error))
        return false;
    bool merged = results_begin(results, error) &&
                  results_end(results, copy_all(results, added_runs, error), error);
    database_execute(results, "DETACH other", NULL);
    if (!merged)
        g_prefix_error(error, "cannot merge %s: ", path);
    return merged;
}
