// Whether a verdict hangs on the order of things that happen in one millisecond.
//
// A few more runs toss a coin at every tie. They share a small budget of events, so a large case
// gets none. A remark proves that the verdict hangs on a tie; its absence proves nothing.
#ifndef ANALYSIS_SWEEP_TIES_H
#define ANALYSIS_SWEEP_TIES_H

#include "runner/run.h"

// May add a REMARK_TIE to the record of the plan's run. A case with a `schedule` or `schedules` has
// chosen its ties itself, and is left alone.
void ties_remark(Runner *runner, const RunPlan *plan, RunRecord *record);

#endif
