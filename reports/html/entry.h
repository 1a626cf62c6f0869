// One run's entry in the report: a line that opens to show everything about it.
#ifndef REPORTS_HTML_ENTRY_H
#define REPORTS_HTML_ENTRY_H

#include "reports/format/escape.h"
#include "reports/html/report.h"

// Appends the markup, with each {} replaced by the next of the texts, escaped.
#define HTML(out, markup, ...) ESCAPE_FILL((out), ESCAPE_XML, (markup), __VA_ARGS__)

// A failed case, or a new finding.
bool entry_needs_attention(const ReportedRun *run);

void entry_append(GString *out, const ReportedRun *run, bool open);

#endif
