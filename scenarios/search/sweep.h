// Runs a case once for each value of one or two of its settings.
#ifndef SCENARIOS_SEARCH_SWEEP_H
#define SCENARIOS_SEARCH_SWEEP_H

#include "scenarios/runner/run.h"
#include "scenarios/search/results.h"

enum { SWEEP_MAX_CELLS = 1000000 };

// `arguments` ends with NULL. Each is PATH=A,B,C or PATH=FROM..TO, or PATH=FROM..TO/STEP. A range
// without a step gets a round one. The record has its axes, and no cells yet.
SweepRecord *sweep_plan(Runner *runner, const Case *c, char *const *arguments, GError **error);

size_t sweep_cell_count(const SweepRecord *record);

// The case with a cell's values.
Scenario *sweep_load_cell(const SweepRecord *record, const Case *c, size_t cell, GError **error);

// Notes that a check fails in a cell.
void sweep_mark(SweepRecord *record, size_t cell, const char *check);

#endif
