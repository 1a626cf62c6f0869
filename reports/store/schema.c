#include "reports/store/schema.h"

#include "reports/store/layout.h"

static void append_definitions(GString *sql, const Layout *layout) {
    g_string_append_printf(sql, "  %s INTEGER NOT NULL,\n  seq INTEGER NOT NULL,\n",
                           layout_owner_column(layout));
    for (size_t i = 0; i < layout->column_count; i++) {
        const Column *column = &layout->columns[i];
        bool is_text = column_has_words(column) && layout->interned_name == NULL;
        g_string_append_printf(sql, "  %s %s,\n", column->name,
                               is_text                       ? "TEXT"
                               : column->type == COLUMN_REAL ? "REAL"
                                                             : "INTEGER");
    }
}

static void append_view(GString *sql, const Layout *layout) {
    g_string_append_printf(sql, "CREATE VIEW %s AS SELECT run_id, seq", layout->name);
    for (size_t i = 0; i < layout->column_count; i++) {
        const char *name = layout->columns[i].name;
        if (column_has_words(&layout->columns[i]))
            g_string_append_printf(
                sql, ",\n  (SELECT text FROM words WHERE run_id = r.run_id AND seq = r.%s) AS %s",
                name, name);
        else
            g_string_append_printf(sql, ",\n  %s", name);
    }
    g_string_append_printf(sql, "\nFROM %s AS r;\n", layout->interned_name);
}

static void append_tables(GString *sql, const Layout *const *layouts) {
    for (const Layout *const *layout = layouts; *layout != NULL; layout++) {
        g_string_append_printf(sql, "CREATE TABLE %s (\n", layout_table(*layout));
        append_definitions(sql, *layout);
        g_string_append_printf(sql, "  PRIMARY KEY (%s, seq)) WITHOUT ROWID;\n",
                               layout_owner_column(*layout));
        if ((*layout)->interned_name != NULL)
            append_view(sql, *layout);
    }
}

static const char views[] =
    "CREATE VIEW changes AS\n"
    "  SELECT run_id, seq, time_ms, kind, name, field, value FROM caused_changes;\n"
    "CREATE VIEW causes AS\n"
    "  SELECT scenario, case_name, profiles, check_name, cause, sum(f.runs) AS runs,\n"
    "    t.searched, min(f.run_id) AS run_id\n"
    "  FROM findings AS f\n"
    "  JOIN searches AS s ON s.invocation_id = f.invocation_id AND s.seq = f.search\n"
    "  JOIN (SELECT scenario, case_name, profiles, sum(runs) AS searched FROM searches\n"
    "        GROUP BY scenario, case_name, profiles) AS t USING (scenario, case_name, profiles)\n"
    "  GROUP BY scenario, case_name, profiles, check_name, cause;\n";

// Rows arrive in the order of their primary keys, and no other index slows them down.
char *schema_sql(void) {
    GString *sql = g_string_new(
        "CREATE TABLE invocations (\n  id INTEGER PRIMARY KEY,\n  uuid TEXT NOT NULL UNIQUE,\n"
        "  started_at TEXT,\n  command TEXT,\n  command_line TEXT);\n"
        "CREATE TABLE words (\n  run_id INTEGER NOT NULL,\n  seq INTEGER NOT NULL,\n  text TEXT,\n"
        "  PRIMARY KEY (run_id, seq)) WITHOUT ROWID;\n"
        "CREATE TABLE runs (\n  id INTEGER PRIMARY KEY AUTOINCREMENT,\n");
    append_definitions(sql, &run_layout);
    g_string_append(sql, "  UNIQUE (invocation_id, seq));\n");
    append_tables(sql, layouts_of_run);
    append_tables(sql, layouts_of_invocation);
    g_string_append_printf(sql, "%s PRAGMA application_id = %d; PRAGMA user_version = %d;", views,
                           APPLICATION_ID, SCHEMA_VERSION);
    return g_string_free(sql, FALSE);
}
