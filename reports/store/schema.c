#include "reports/store/schema.h"

#include "reports/store/comparisons.h"
#include "reports/store/searches.h"
#include "reports/store/sweeps.h"
#include "runner/meter.h"

const Layout *const layouts_of_invocation[] = {
    &bad_file_layout,
    &search_layout,
    &finding_layout,
    &comparison_layout,
    &compared_cause_layout,
    &measure_layout,
    &sweep_layout,
    &sweep_point_layout,
    &sweep_violation_layout,
    &sweep_measure_layout,
    NULL,
};

void schema_append_column(GString *sql, const Layout *layout, const Column *column) {
    const bool is_text = column_has_words(column) && layout->interned_name == NULL;
    g_string_append_printf(sql, "%s %s", column->name,
                           is_text                       ? "TEXT DEFAULT ''"
                           : column->type == COLUMN_REAL ? "REAL DEFAULT 0"
                                                         : "INTEGER DEFAULT 0");
}

static void append_definitions(GString *sql, const Layout *layout) {
    g_string_append_printf(sql, "  %s INTEGER NOT NULL,\n  seq INTEGER NOT NULL,\n",
                           layout_owner_column(layout));
    for (size_t i = 0; i < layout->column_count; i++) {
        schema_append_column(g_string_append(sql, "  "), layout, &layout->columns[i]);
        g_string_append(sql, ",\n");
    }
}

static void append_view(GString *sql, const Layout *layout) {
    g_string_append_printf(sql, "CREATE VIEW %s AS SELECT run_id, seq", layout->name);
    for (size_t i = 0; i < layout->column_count; i++) {
        const char *name = layout->columns[i].name;
        if (column_has_words(&layout->columns[i]))
            g_string_append_printf(sql,
                                   ",\n  coalesce((SELECT text FROM words WHERE run_id = r.run_id "
                                   "AND seq = r.%s), '') AS %s",
                                   name, name);
        else
            g_string_append_printf(sql, ",\n  %s", name);
    }
    g_string_append_printf(sql, "\nFROM %s AS r;\n", layout->interned_name);
}

static void append_tables(GString *sql, const Layout *const *layouts) {
    for (const Layout *const *layout = layouts; *layout != NULL; layout++) {
        g_string_append_printf(sql, "CREATE TABLE IF NOT EXISTS %s (\n", layout_table(*layout));
        append_definitions(sql, *layout);
        g_string_append_printf(sql, "  PRIMARY KEY (%s, seq)) WITHOUT ROWID;\n",
                               layout_owner_column(*layout));
    }
}

// Rows arrive in the order of their primary keys, and no other index slows them down.
void schema_append_tables(GString *sql) {
    g_string_append(
        sql,
        "CREATE TABLE IF NOT EXISTS invocations (\n  id INTEGER PRIMARY KEY,\n"
        "  uuid TEXT NOT NULL UNIQUE,\n  started_at TEXT,\n  command TEXT,\n  command_line TEXT,\n"
        "  version TEXT,\n  folder TEXT);\n"
        "CREATE TABLE IF NOT EXISTS runs (\n  id INTEGER PRIMARY KEY AUTOINCREMENT,\n");
    append_definitions(sql, &run_layout);
    for (size_t i = 0; i < COUNT_OF(outcome_info); i++)
        g_string_append_printf(sql, "  %s %s,\n", outcome_info[i].name,
                               outcome_info[i].whole ? "INTEGER" : "REAL");
    g_string_append(sql, "  UNIQUE (invocation_id, seq));\n");
    append_tables(sql, (const Layout *const[]){&word_layout, NULL});
    append_tables(sql, layouts_of_run);
    append_tables(sql, layouts_of_invocation);
}

void schema_append_outcomes(GString *sql, const char *which) {
    for (size_t i = 0; i < COUNT_OF(outcome_info); i++) {
        const OutcomeInfo *outcome = &outcome_info[i];
        g_string_append_printf(sql,
                               "%s %s = coalesce((SELECT %s(value * %d) FROM run_measures "
                               "WHERE run_id = id AND name = '%s' AND kind = ''), -1)",
                               i == 0 ? "UPDATE runs SET" : ",", outcome->name,
                               outcome->whole ? "round" : "", outcome->factor,
                               measure_info[outcome->measure].name);
    }
    g_string_append_printf(sql, " WHERE %s;", which);
}

static const char change_views[] =
    "CREATE VIEW caused_changes AS SELECT * FROM all_changes\n"
    "  WHERE time_ms <= (SELECT duration_ms FROM runs WHERE id = run_id);\n"
    "CREATE VIEW changes AS\n"
    "  SELECT run_id, seq, time_ms, kind, name, field, value FROM caused_changes;\n";

// Searches with one seed and mode run the same schedules. So of those that repeat a shard the
// largest counts, and of a search that was both run whole and in shards, the larger of the two.
static const char causes_view[] =
    "CREATE VIEW causes AS\n"
    "  WITH counts AS (\n"
    "    SELECT scenario, case_name, profiles, NULL AS check_name, NULL AS cause,\n"
    "      seed, depth || ' ' || invented AS mode, shards, shard, runs, 0 AS run_id FROM searches\n"
    "    UNION ALL SELECT scenario, case_name, profiles, check_name, cause,\n"
    "      seed, depth || ' ' || invented, shards, shard, f.runs, run_id FROM findings AS f\n"
    "    JOIN searches AS s ON s.invocation_id = f.invocation_id AND s.seq = f.search),\n"
    "  by_shard AS (SELECT scenario, case_name, profiles, check_name, cause, seed, mode, shards,\n"
    "    max(runs) AS runs, min(run_id) AS run_id FROM counts GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, "
    "shard),\n"
    "  by_split AS (SELECT scenario, case_name, profiles, check_name, cause, seed, mode,\n"
    "    sum(runs) AS runs, min(run_id) AS run_id FROM by_shard GROUP BY 1, 2, 3, 4, 5, 6, 7, "
    "shards),\n"
    "  by_seed AS (SELECT scenario, case_name, profiles, check_name, cause,\n"
    "    max(runs) AS runs, min(run_id) AS run_id FROM by_split GROUP BY 1, 2, 3, 4, 5, seed, "
    "mode),\n"
    "  totals AS (SELECT scenario, case_name, profiles, check_name, cause,\n"
    "    sum(runs) AS runs, min(run_id) AS run_id FROM by_seed GROUP BY 1, 2, 3, 4, 5)\n"
    "  SELECT scenario, case_name, profiles, f.check_name AS check_name, f.cause AS cause,\n"
    "    f.runs AS runs, s.runs AS searched, f.run_id AS run_id\n"
    "  FROM totals AS f JOIN totals AS s USING (scenario, case_name, profiles)\n"
    "  WHERE f.cause IS NOT NULL AND s.cause IS NULL;\n";

void schema_append_views(GString *sql) {
    for (const Layout *const *layout = layouts_of_run; *layout != NULL; layout++)
        if ((*layout)->interned_name != NULL)
            append_view(sql, *layout);
    g_string_append_printf(sql, "%s%sPRAGMA application_id = %d; PRAGMA user_version = %d;",
                           change_views, causes_view, APPLICATION_ID, SCHEMA_VERSION);
}
