// The tables and views of the results database, made from the layouts. docs/database.md describes
// them.
#ifndef REPORTS_STORE_SCHEMA_H
#define REPORTS_STORE_SCHEMA_H

enum {
    APPLICATION_ID = 0x53524143, // "SRAC"
    SCHEMA_VERSION = 1,
};

// The SQL that makes a blank database ours. For the caller to free.
char *schema_sql(void);

#endif
