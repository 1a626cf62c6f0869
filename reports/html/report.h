// The report: one HTML page that needs no other file and no network.
#ifndef REPORTS_HTML_REPORT_H
#define REPORTS_HTML_REPORT_H

#include "analysis/compare/comparison.h"
#include "analysis/explain/explanation.h"
#include "analysis/search/results.h"

// What the page shows of one run.
typedef struct {
    const RunRecord *record;            // with its changes
    Explanation *explanation;           // or NULL
    GBytes *picture;                    // SVG, or NULL
    char *replay;                       // the command
    const char *no_trace;               // why there is no explanation, or NULL
    const FindingRecord *finding;       // NULL for a case
    int64_t occurrences;                // of the finding, in all searches
    const ComparisonRecord *comparison; // of which it is the new policy's run; or NULL
} ReportedRun;

typedef struct {
    const char *source;      // the database
    const char *no_pictures; // why there are none, or NULL
    GPtrArray *cases;        // of ReportedRun
    GPtrArray *findings;     // of ReportedRun
    GPtrArray *searches;     // of SearchRecord
    const char *compared_by; // the latest `compare` command line
    GPtrArray *comparisons;  // its ComparisonRecords
    GPtrArray *differing;    // of ReportedRun: those that are not the same, the gravest first
} Report;

GString *report_html(const Report *report);

#endif
