// `schedules: N`: a case must also pass under the ties and tiny delays of a healthy cluster.
#ifndef ANALYSIS_SEARCH_BENIGN_H
#define ANALYSIS_SEARCH_BENIGN_H

#include "runner/run.h"

// Like runner_record, but runs as many schedules as the case asks for. The record is of the first
// that fails, cut down to the deviations that matter, or else of the plan's own.
RunRecord *runner_record_schedules(Runner *runner, const RunPlan *plan, Keep keep);

#endif
