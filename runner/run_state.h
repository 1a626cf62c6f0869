// What the parts of one run share. Private to this folder.
#ifndef RUNNER_RUN_STATE_H
#define RUNNER_RUN_STATE_H

#include "lang/actions.h"
#include "runner/recorder.h"
#include "runner/tracker.h"

typedef struct {
    const Case *c;
    Sim *sim;
    Cluster *cluster;

    Recorder *recorder; // NULL in a run without a record
    Trackers trackers;
    ActionScope actions;
    Time last_step;
    bool vacuous;
} RunState;

// Reports that a trigger, step or expectation tested nothing. Formats no text without a record.
void run_note_vacuous(RunState *run, const char *subject, int line, bool excused,
                      const char *format, ...) G_GNUC_PRINTF(5, 6);

// `matched` is what the step's trigger matched. False if the action had no target.
bool step_perform(RunState *run, const Step *step, ObjectName matched);

#endif
