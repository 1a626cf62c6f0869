// A finding: a cause, the routes to it, and the shrunk scenario that shows it by the mildest.
#ifndef ANALYSIS_SEARCH_FINDING_H
#define ANALYSIS_SEARCH_FINDING_H

#include "analysis/search/draft.h"
#include "analysis/search/results.h"
#include "sim/search/tally.h"

// What names a cause, apart from any run.
typedef struct {
    Cause cause;
    char *name;         // as from cause_name
    char *check;        // or the expectation's name
    const char *reason; // "" for an expectation
    char *function;     // "" if none was at work, and NULL if that is no part of the cause
    bool of_expectation;
    bool allowed; // by the case
    Harm harm;    // an expectation or a run that does not finish counts as stuck
} CauseInfo;

// The schedule must show the cause.
CauseInfo cause_info(CaseSubject *subject, const Schedule *schedule, Cause cause);
void cause_info_clear(CauseInfo *info);

typedef struct {
    CauseInfo info;
    FindingStatus status;
    uint64_t runs;      // of the search, that showed it
    GArray *routes;     // of Route, in the searched case; the mildest first
    GPtrArray *library; // the paths of the library's scenarios that show the same cause
    char *name;         // fit for a file
    Draft *draft;
    RunRecord *run;   // the confirming replay of its `text`, with KEEP_TRACE
    guint violation;  // the index of this one among the run's
    char *steps_text; // the scenario in the steps-only form; NULL if that does not reproduce it
} Finding;

// Takes `routes`, each of which must show the cause.
Finding *finding_new(CaseSubject *subject, Cause cause, GArray *routes);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

static inline bool finding_needs_fault(const Finding *finding) {
    return schedule_has_fault(&finding->draft->subject->subject, &finding->draft->schedule);
}

// The worst harm first, and then what takes least. For g_ptr_array_sort.
gint findings_compare(gconstpointer first, gconstpointer second);

// How the names of the case's findings of this check begin. For the caller to free.
char *finding_name_stem(const Case *c, const char *check);

#endif
