// Puts a finished run into its record. Private to this folder.
#ifndef RUNNER_WRITE_UP_H
#define RUNNER_WRITE_UP_H

#include "runner/plan.h"
#include "runner/recorder.h"
#include "runner/trial.h"

// Fills in all of the record but its changes and events.
void write_up(Recorder *recorder, const RunPlan *plan, const Trial *trial);

#endif
