// Getting a run ready to be drawn. A zoomed panel needs a trace, which is seldom kept, so the run
// is made again with one, from the scenario, policy, seed and schedule that its record holds.
// Of a long run, only the part around the violation or the window is traced.
#ifndef CLI_TRACED_RUN_H
#define CLI_TRACED_RUN_H

#include "reports/plot/figure.h"
#include "runner/run.h"

// Owns its members, but for the record that it was made from.
typedef struct {
    const RunRecord *record;  // that one, or `repeat`
    PlotSettings settings;    // the case's `plot:`
    Explanation *explanation; // or NULL
    const char *no_trace;     // why the run lacks the trace that it needs, or NULL
    RunRecord *repeat;
    Scenario *scenario; // as it was recorded, or NULL
} TracedRun;

// The one to explain: a surprise before an expected one, and a built-in check, which knows its
// cause, before an expectation. NULL if there is none.
const RecordedViolation *most_telling_violation(const RunRecord *record);

// A scenario's text under a record's policy and seed, with its changes. NULL if it does not load.
RunRecord *run_like(Runner *runner, const RunRecord *record, const char *text);

// Explains `violation`, which is one of the record's, or NULL. `zoom` overrides the case's, unless
// it is NULL.
TracedRun traced_run(Runner *runner, const RunRecord *record, const RecordedViolation *violation,
                     const Zoom *zoom);
void traced_run_clear(TracedRun *traced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TracedRun, traced_run_clear)

#endif
