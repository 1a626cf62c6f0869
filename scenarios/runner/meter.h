// Measures a run's Outcomes. Private to this folder.
#ifndef SCENARIOS_RUNNER_METER_H
#define SCENARIOS_RUNNER_METER_H

#include "model/kube/api.h"
#include "scenarios/runner/record.h"

typedef struct Meter Meter;

Meter *meter_start(Api *api);

// All but `time_to_converge`, which the checks know.
Outcomes meter_finish(Meter *meter);

#endif
