// The cause of a violation: the check, the way in which it failed, and the upstream function that
// made it fail; or an expectation, with all that it says. A cause holds no object that search chose
// and no time, so it is the same under every seed, and under every policy that has the defect.
#ifndef ANALYSIS_SEARCH_CAUSE_H
#define ANALYSIS_SEARCH_CAUSE_H

#include "runner/run.h"
#include "sim/search/subject.h"

// Of a run that was cut short, by a livelock for one.
#define CAUSE_ABORTED ((Cause)1)

// Who last touched an expectation's object, or a pool that is stuck, says little of why. Such a
// pool has its obstacle in its cause instead.
bool check_has_culprit(Check check);

Cause violation_cause(const Case *c, const Violation *violation);
Cause expectation_cause(const Expectation *expectation);

// The first, or NULL; also for CAUSE_ABORTED.
const Violation *trial_find_cause(const Trial *trial, const Case *c, Cause cause);

// "no-leak/node by termination", as results and people know it. NULL stands for CAUSE_ABORTED. For
// the caller to free.
char *cause_name(const Case *c, const Violation *violation);

// Runs the plan again, which must show the cause, and gives the index of its first violation in the
// record. A run that is cut short gets a violation that says so.
RunRecord *cause_record(Runner *runner, const RunPlan *plan, Cause cause, Keep keep, guint *index);

#endif
