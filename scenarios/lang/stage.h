// What the parts of one run share. Private to this folder.
#ifndef SCENARIOS_LANG_STAGE_H
#define SCENARIOS_LANG_STAGE_H

#include "scenarios/lang/recorder.h"
#include "scenarios/lang/tracker.h"

typedef struct {
    const Case *c;
    Sim *sim;
    Cluster *cluster;
    Checks *checks;     // NULL while the initial state is set up
    Recorder *recorder; // NULL in a run without a record
    Trackers trackers;
    Table templates;  // for actions.c
    Table other_tags; // for tags.c
    Time last_step;
    bool vacuous;
} Stage;

// Reports that a trigger, step or expectation tested nothing. Formats no text without a record.
void stage_vacuous(Stage *stage, const char *subject, int line, bool excused, const char *format,
                   ...) G_GNUC_PRINTF(5, 6);

#endif
