// The report's section on the latest `compare`.
#ifndef REPORTS_HTML_COMPARISONS_H
#define REPORTS_HTML_COMPARISONS_H

#include "reports/html/entry.h"

// The regression to draw in place of the case's own runs, since only a search shows it; or NULL.
const ComparedCause *comparison_searched_regression(const ComparisonRecord *comparison);

// `drawn` is that regression, if `shown` has its runs.
void comparisons_add_entry(HtmlPage *page, const Latest *latest, const ComparisonRecord *comparison,
                           const ComparedCause *drawn, const ShownRuns *shown);

// The command and its totals. Call it after the entries.
void comparisons_add_totals(HtmlPage *page, const Latest *latest);

#endif
