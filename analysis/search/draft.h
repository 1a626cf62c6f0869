// A finding in the making: a scenario of its own and a schedule, which together show one cause. It
// starts as the searched case, and is then cut down.
#ifndef ANALYSIS_SEARCH_DRAFT_H
#define ANALYSIS_SEARCH_DRAFT_H

#include "analysis/search/case_subject.h"

typedef struct {
    Scenario *scenario;
    CaseSubject *subject;
    Cause cause;
    uint64_t events;               // of its run
    Reason reason;                 // of the cause; REASON_COUNT if that is no check's
    Schedule schedule;             // as from schedule_date
    Time times[SCHEDULE_CAPACITY]; // at which its deviations take effect
    bool vacuous;                  // whether one of its steps or triggers does nothing
} Draft;

// The subject's case without what it tolerates, and without the expectations of other causes. The
// schedule must show the cause.
Draft *draft_new(const CaseSubject *origin, const Schedule *schedule, Cause cause);
// Of any document, with an empty schedule; NULL if it does not load.
Draft *draft_open(const CaseSubject *origin, const Doc *document, Cause cause);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

static inline const Case *draft_case(const Draft *draft) {
    return draft->subject->plan.c;
}

// After its schedule has been set.
void draft_date(Draft *draft);

// Unlike schedule_reproduces, it lets deviations miss.
bool schedule_shows(Subject *subject, const Schedule *schedule, Cause cause);

// Takes out pods, machines and steps, as far as a bounded effort and the subject's deadline go.
void draft_shrink(Draft *draft);

// With the inventions as steps and settings, and the rest as its `schedule:`. The caller frees it.
Doc *draft_document(const Draft *draft);

#endif
