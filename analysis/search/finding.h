// A finding: a defect with one cause, the routes to it, and the shrunk scenario that shows it by
// the mildest.
#ifndef ANALYSIS_SEARCH_FINDING_H
#define ANALYSIS_SEARCH_FINDING_H

#include "analysis/search/cures.h"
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
    uint64_t runs;      // of the search, that showed the cause
    GArray *routes;     // of Route, in the searched case; the mildest first
    GPtrArray *library; // the paths of the library's scenarios that show the same cause
    char *name;         // fit for a file
    Draft *draft;
    Cures cures;      // of the draft
    Switch fix;       // the best of them; ALL_CURES if there is none
    RunRecord *run;   // the confirming replay of its `text`, with KEEP_TRACE
    guint violation;  // the index of this one among the run's
    char *steps_text; // the scenario in the steps-only form; NULL if that does not reproduce it
} Finding;

void routes_sort(GArray *routes); // the mildest first

// Takes the sorted `routes`, each of which must show the cause, and the shrunk draft of the first.
Finding *finding_of_draft(CaseSubject *subject, Draft *draft, GArray *routes, const Cures *cures,
                          Switch fix);
// From one schedule, and without looking for a fix.
Finding *finding_new(CaseSubject *subject, Cause cause, const Schedule *schedule);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

static inline const char *finding_fix_name(const Finding *finding) {
    return finding->fix != ALL_CURES ? switch_info[finding->fix].name : "";
}

static inline bool finding_needs_fault(const Finding *finding) {
    return schedule_has_fault(&finding->draft->subject->subject, &finding->draft->schedule);
}

// The worst harm first, and then what takes least. For g_ptr_array_sort.
gint findings_compare(gconstpointer first, gconstpointer second);

// How the names of the case's findings of this check begin. For the caller to free.
char *finding_name_stem(const Case *c, const char *check);

#endif
