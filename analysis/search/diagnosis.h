// Names the cause of a violation.
//
// A cause is the check, the way in which it failed, the upstream function that made it fail, and
// the kind of object that was read stale on the way there. It holds no object's name and no time,
// so it is the same in every story, under every seed, and under every policy that has the fault.
#ifndef ANALYSIS_SEARCH_DIAGNOSIS_H
#define ANALYSIS_SEARCH_DIAGNOSIS_H

#include "analysis/search/case_subject.h"

typedef struct {
    RunRecord *run;  // with KEEP_TRACE; a run that was cut short has a violation that says so
    guint violation; // its index
    char *cause;
} Diagnosis;

// Of the first violation with the symptom. Returns false if the run has none.
bool diagnose(Runner *runner, const RunPlan *plan, Symptom symptom, Diagnosis *diagnosis);

// The same for a schedule that is known to show the symptom. Aborts if it does not.
Diagnosis diagnose_known(const CaseSubject *subject, const Schedule *schedule, Symptom symptom);

static inline const RecordedViolation *diagnosis_violation(const Diagnosis *diagnosis) {
    return &g_array_index(diagnosis->run->violations, RecordedViolation, diagnosis->violation);
}

void diagnosis_clear(Diagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagnosis, diagnosis_clear)

// Runs the case as its file says, and adds the cause of each violation to a set of strings that
// frees its keys.
void diagnose_all(Runner *runner, const Case *c, GHashTable *causes);

#endif
