// The report's section on the latest `compare`.
#ifndef REPORTS_HTML_COMPARISONS_H
#define REPORTS_HTML_COMPARISONS_H

#include "reports/html/report.h"

void comparisons_append_html(GString *out, const Report *report);

#endif
