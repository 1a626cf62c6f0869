// Runs a case: quickly for its verdict alone, or with a record.
//
// At the case's duration the steps end and `at-end` is judged. If a check then has a suspicion, or
// an expectation's clock is still running, the run goes into overtime until each is settled.
#ifndef RUNNER_RUN_H
#define RUNNER_RUN_H

#include "lang/scenario.h"
#include "runner/plan.h"
#include "runner/trial.h"

// Owns a Sim, and serves any number of runs of any scenarios.
typedef struct Runner Runner;

Runner *runner_new(void);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

// For a listener or an observer that wants the time. The same for the Runner's whole life.
Sim *runner_sim(const Runner *runner);

// Formats no text and, once the Runner is warm, calls no malloc. The Trial lasts until the
// Runner's next run.
const Trial *runner_try(Runner *runner, const RunPlan *plan);

// The same run, for the caller to free. It is one run, whatever the case's `schedules` says.
RunRecord *runner_record(Runner *runner, const RunPlan *plan, Keep keep);

#endif
