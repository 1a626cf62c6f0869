// Runs a case for each value of one or two of its settings, and for each of some seeds.
#ifndef ANALYSIS_SWEEP_SWEEP_H
#define ANALYSIS_SWEEP_SWEEP_H

#include "analysis/sweep/record.h"
#include "lang/case.h"

// What a run violates in which a step, an expectation or a saved deviation hit nothing.
#define VACUOUS_CHECK "tests-something"

enum { SWEEP_MAX_SEEDS = 100000 };

typedef struct {
    char *const *vary;     // as for sweep_add_axes
    char *const *measures; // as for sweep_add_series, or NULL
    uint64_t seed;         // the first, unless the scenario has its own
    uint32_t seeds;        // every cell meets the same ones
    unsigned jobs;
    bool (*interrupted)(void); // or NULL
} SweepPlan;

// A sweep that is interrupted keeps the cells that it finished, if any, and has a note of the rest.
// A value that does not load and a script that fails are INPUT_ERRORs.
SweepRecord *sweep_run(const Case *c, const SweepPlan *plan, GError **error);

#endif
