// The settings that a sweep varies: from --vary to values, and from a cell to a case.
#ifndef ANALYSIS_SWEEP_AXES_H
#define ANALYSIS_SWEEP_AXES_H

#include "analysis/sweep/record.h"
#include "lang/scenario.h"

enum { SWEEP_MAX_CELLS = 1000000 };

// `arguments` ends with NULL. Each is PATH=A,B,C or PATH=FROM..TO, or PATH=FROM..TO/STEP. A range
// without a step gets a round one.
bool sweep_add_axes(SweepRecord *record, char *const *arguments, GError **error);

// The case with a cell's values.
Scenario *sweep_load_cell(const SweepRecord *record, const Case *c, size_t cell, GError **error);

#endif
