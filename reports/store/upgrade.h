// Bringing a database of an earlier version to today's schema.
#ifndef REPORTS_STORE_UPGRADE_H
#define REPORTS_STORE_UPGRADE_H

#include <sqlite3.h>

// The SQL that does it, within the caller's transaction. For the caller to free.
char *upgrade_sql(sqlite3 *db, int version);

#endif
