// Measures a run's Outcomes. Private to this folder.
#ifndef RUNNER_METER_H
#define RUNNER_METER_H

#include "model/kube/api.h"
#include "runner/record.h"

typedef struct Meter Meter;

Meter *meter_start(Api *api);

// All but `time_to_converge`, which the checks know.
Outcomes meter_finish(Meter *meter);

#endif
