// Getting a run ready to be drawn. A zoomed panel needs a trace, which is seldom kept, so the run
// is made again with one, from the scenario, policy, seed and schedule that its record holds.
#ifndef CLI_TRACED_RUN_H
#define CLI_TRACED_RUN_H

#include "reports/plot/figure.h"
#include "scenarios/runner/run.h"

// Owns its members, but for the record that it was made from.
typedef struct {
    const RunRecord *record;  // that one, or `traced`
    PlotSettings settings;    // the case's `plot:`
    Explanation *explanation; // or NULL
    const char *no_trace;     // why the run lacks the trace that it needs, or NULL
    RunRecord *traced;
    Scenario *scenario;
} ShownRun;

// The one to explain: a surprise before an expected one, and a built-in check, which knows its
// cause, before an expectation. NULL if there is none.
const RecordedViolation *most_telling_violation(const RunRecord *record);

// Explains `violation`, which is one of the record's, or NULL. `zoom` overrides the case's, unless
// it is NULL.
ShownRun shown_run(Runner *runner, const RunRecord *record, const RecordedViolation *violation,
                   const Zoom *zoom);
void shown_run_clear(ShownRun *shown);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShownRun, shown_run_clear)

#endif
