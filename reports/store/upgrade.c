#include "reports/store/upgrade.h"

#include "reports/store/schema.h"
#include "runner/meter.h"

static bool has(sqlite3 *db, const char *table, const char *column) {
    return sqlite3_table_column_metadata(db, "main", table, column, NULL, NULL, NULL, NULL, NULL) ==
           SQLITE_OK;
}

static void add_columns(GString *sql, sqlite3 *db, const Layout *const *layouts) {
    for (; *layouts != NULL; layouts++) {
        const Layout *layout = *layouts;
        const char *table = layout_table(layout);
        for (size_t i = 0; has(db, table, NULL) && i < layout->column_count; i++) {
            if (has(db, table, layout->columns[i].name))
                continue;
            g_string_append_printf(sql, "ALTER TABLE %s ADD COLUMN ", table);
            schema_append_column(sql, layout, &layout->columns[i]);
            g_string_append(sql, ";\n");
        }
    }
}

static void add_measures(GString *sql) {
    for (size_t i = 0; i < COUNT_OF(outcome_info); i++)
        g_string_append_printf(sql,
                               "INSERT INTO run_measures SELECT id, %zu, '%s', '', '', nullif(%s, "
                               "-1) / %d.0 FROM runs;\n",
                               i + 1, measure_info[outcome_info[i].measure].name,
                               outcome_info[i].name, outcome_info[i].factor);
}

// Version 1 had these facts only within an event's `detail`, and a reason only within a cause.
static const char fill_columns[] =
    "CREATE INDEX upgrading ON words (run_id, text);\n"
    "UPDATE event_rows SET wrote = e.type IN ('request', 'world'),\n"
    "  unseen = e.type = 'stale-read' AND e.detail = 'absent',\n"
    "  node = CASE WHEN e.kind = 'pod' AND e.type = 'world' AND instr(e.detail, 'on-node=')\n"
    "    THEN coalesce((SELECT seq FROM words INDEXED BY upgrading WHERE run_id = e.run_id\n"
    "      AND text = substr(e.rest, 1, instr(e.rest, ',') - 1)), 0) ELSE 0 END\n"
    "  FROM (SELECT *, substr(detail, instr(detail, 'on-node=') + 8) || ',' AS rest FROM events) "
    "AS e\n"
    "  WHERE e.run_id = event_rows.run_id AND e.seq = event_rows.seq AND e.detail != '';\n"
    "DROP INDEX upgrading;\n"
    "UPDATE violations SET reason = substr(f.rest, 1, instr(replace(f.rest, ',', ' '), ' ') - 1)\n"
    "  FROM (SELECT run_id, violation_index, substr(cause, length(check_name) + 2) || ' ' AS rest\n"
    "        FROM findings WHERE instr(cause, check_name || '/') = 1) AS f\n"
    "  WHERE f.run_id = violations.run_id AND f.violation_index + 1 = violations.seq;\n"
    "UPDATE invocations SET version =\n"
    "  coalesce((SELECT version FROM runs WHERE invocation_id = invocations.id), '');\n";

char *upgrade_sql(sqlite3 *db, int version) {
    GString *sql = g_string_new(
        "DROP VIEW changes; DROP VIEW caused_changes; DROP VIEW events; DROP VIEW causes;\n"
        "DROP VIEW IF EXISTS places; DROP VIEW IF EXISTS all_changes;\n");
    if (version == 1)
        g_string_append(sql, "ALTER TABLE invocations ADD COLUMN version TEXT;\n"
                             "ALTER TABLE invocations ADD COLUMN folder TEXT DEFAULT '';\n");
    add_columns(sql, db, (const Layout *const[]){&run_layout, NULL});
    add_columns(sql, db, layouts_of_run);
    add_columns(sql, db, layouts_of_invocation);
    schema_append_tables(sql);
    schema_append_views(sql);
    if (version == 1) {
        add_measures(sql);
        g_string_append(sql, fill_columns);
    }
    return g_string_free(sql, FALSE);
}
