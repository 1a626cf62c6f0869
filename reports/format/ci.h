// Results as CI systems take them: JUnit XML, and GitHub's annotations and step summary.
#ifndef REPORTS_FORMAT_CI_H
#define REPORTS_FORMAT_CI_H

#include <glib.h>

typedef enum {
    CI_PASSED,
    CI_FAILED,
    CI_ERROR,   // it could not be judged, as with a file that does not load
    CI_SKIPPED, // shown, but fails nothing, as with a known finding
    CI_RESULTS
} CiResult;

// A case, a finding or a comparison. NULL texts count as empty.
typedef struct {
    const char *path; // of the scenario; neighbours with one path form a suite
    int line;         // to annotate, or 0
    const char *name; // the same from run to run, since CI systems follow a test by it
    CiResult result;
    const char *message; // one line, which names the check
    const char *details; // plain text without colour
    double seconds;
    int urgency; // of two failures, the one with more is annotated first
} CiCase;

typedef struct CiReport CiReport;

CiReport *ci_report_new(const char *title);
void ci_report_free(CiReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CiReport, ci_report_free)

// Copies the case and its texts.
void ci_report_add(CiReport *report, CiCase added);

char *ci_report_junit(const CiReport *report);

// At most as many as GitHub shows: files that did not load, then the worst failure of each file,
// then the others. The last names those that had no room.
char *ci_report_annotations(const CiReport *report);
char *ci_report_summary(const CiReport *report); // Markdown

#endif
