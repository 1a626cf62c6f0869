// How every output names a case, and counts things.
#ifndef REPORTS_FORMAT_WORDING_H
#define REPORTS_FORMAT_WORDING_H

#include "reports/format/json.h"

// "race/before", or "race" for a scenario without cases. Not escaped; for the caller to free.
char *case_title(const char *scenario, const char *case_name);

// Likewise "race/before (mcm=v0.61.2)".
char *case_title_with_policy(const char *scenario, const char *case_name, const char *profiles);

// The keys `scenario`, `case` and `policy` of an open object.
void case_write_json(Json *json, const char *scenario, const char *case_name, const char *profiles);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
