// A run's changes as data, of which the page's script makes a table when it is opened.
#ifndef REPORTS_HTML_CHANGES_H
#define REPORTS_HTML_CHANGES_H

#include "runner/record.h"

// Of too many, it keeps those of the violation's objects and the latest before it. `violation` may
// be NULL. `id` is the stored run's.
void changes_append(GString *out, const RunRecord *record, int64_t id,
                    const RecordedViolation *violation);

#endif
