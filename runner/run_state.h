// What the parts of one run share. Private to this folder.
#ifndef RUNNER_RUN_STATE_H
#define RUNNER_RUN_STATE_H

#include "lang/actions.h"
#include "runner/recorder.h"
#include "runner/tracker.h"
#include "runner/trial.h"

typedef struct {
    const Case *c;
    Sim *sim;
    Cluster *cluster;

    Recorder *recorder; // NULL in a run without a record
    Trackers trackers;
    ActionScope actions;
    Downtime downtime;
    Time last_step;
    Rest rest;
    struct PendingStep *fired; // by the change that the trackers are hearing of
    const Vacuity *vacuities, **last_vacuity;
} RunState;

static inline void run_note_vacuous(RunState *run, Vacuity vacuity) {
    assert((vacuity.step == NULL) != (vacuity.expectation == NULL));
    Vacuity *kept = ARENA_NEW(&run->sim->arena, Vacuity);
    *kept = vacuity;
    kept->excused |= vacuity.step != NULL ? vacuity.step->optional : vacuity.expectation->optional;
    *run->last_vacuity = kept;
    run->last_vacuity = &kept->next;
}

#endif
