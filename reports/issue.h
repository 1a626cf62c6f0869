// A violation as a bug report, in the form of MCM's issue template.
#ifndef REPORTS_ISSUE_H
#define REPORTS_ISSUE_H

#include "analysis/explain/variants.h"
#include "reports/explanation.h"

typedef struct {
    const RunRecord *run; // with its trace
    const RecordedViolation *violation;
    const Explanation *explanation;
    const Variants *variants;
    const char *scenario; // a file that shows it by itself
} Issue;

void issue_append(GString *out, const Issue *issue);

#endif
