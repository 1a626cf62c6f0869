// The tables and views of the results database, made from the layouts. columns.c describes them.
#ifndef REPORTS_STORE_SCHEMA_H
#define REPORTS_STORE_SCHEMA_H

#include "reports/store/layout.h"

enum {
    APPLICATION_ID = 0x53524143, // "SRAC"
    SCHEMA_VERSION = 3,
};

// The tables that invocations own, but for that of the runs. Ends with NULL.
extern const Layout *const layouts_of_invocation[];

// Each appends SQL. A table that is there already is left alone.
void schema_append_tables(GString *sql);
void schema_append_views(GString *sql); // and the version

// The statement that fills the outcomes of these runs from their measures.
void schema_append_outcomes(GString *sql, const char *which);

// "check_name TEXT", and a default for rows that are older than the column.
void schema_append_column(GString *sql, const Layout *layout, const Column *column);

#endif
