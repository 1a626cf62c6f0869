// The report's entries for runs, files that did not load, searches and sweeps.
#ifndef REPORTS_HTML_ENTRY_H
#define REPORTS_HTML_ENTRY_H

#include "reports/html/page.h"
#include "reports/plot/figure.h"

// One run or two, ready to be shown.
typedef struct {
    FigureRun runs[MAX_RUNS_IN_FIGURE];
    size_t count;
    size_t subject;                     // the one that the entry is about
    const RecordedViolation *violation; // of that one, which is explained; or NULL
    const PlotSettings *settings;
    const char *no_trace; // why there is no explanation, or NULL
} ShownRuns;

void entry_add_run(HtmlPage *page, const LatestResult *result,
                   const ShownRuns *shown); // or history
void entry_add_bad_file(HtmlPage *page, const LatestResult *result);
void entry_add_sweep(HtmlPage *page, const LatestResult *result);

// `occurrences` are those of all searches.
void entry_add_finding(HtmlPage *page, const LatestResult *result, const FindingRecord *finding,
                       int64_t occurrences, const ShownRuns *shown);

// What each of the searches covered.
void entry_add_searches(HtmlPage *page, const GArray *searches);

// The timeline, and the cause as a picture and a table.
void entry_append_story(GString *out, const ShownRuns *shown);

#endif
