// Puts a finished run into words. Private to this folder.
#ifndef RUNNER_WRITE_UP_H
#define RUNNER_WRITE_UP_H

#include "runner/recorder.h"
#include "runner/run.h"

static inline const Schedule *plan_schedule(const RunPlan *plan) {
    return plan->schedule != NULL ? plan->schedule : &plan->c->schedule;
}

static inline uint64_t plan_seed(const RunPlan *plan) {
    return plan->c->seed != UNSET ? (uint64_t)plan->c->seed : plan->seed;
}

// A saved finding whose schedule no longer applies must not pass for a fix. A search's own
// schedules may miss.
static inline bool must_reproduce(const RunPlan *plan) {
    return plan_schedule(plan) == &plan->c->schedule;
}

// Fills in all of the record but its changes and events.
void write_up(Recorder *recorder, const RunPlan *plan, const Trial *trial, const Verdict *verdict);

#endif
