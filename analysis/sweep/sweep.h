// Runs a case once for each value of one or two of its settings.
#ifndef ANALYSIS_SWEEP_SWEEP_H
#define ANALYSIS_SWEEP_SWEEP_H

#include "runner/run.h"

enum { SWEEP_MAX_AXES = 2, SWEEP_MAX_CHECKS = 64 };

typedef struct {
    const char *name;  // as in `steps.up.at`
    GPtrArray *values; // of texts, in order; a range's are evenly spaced
} SweepAxis;

// Of one case.
typedef struct {
    const char *path, *scenario, *case_name, *profiles;
    size_t axis_count;
    SweepAxis axes[SWEEP_MAX_AXES];
    GPtrArray *checks; // the names of the checks and expectations that failed in some cell
    GArray *cells;     // of uint64_t, a bit for each of `checks`; the first axis runs fastest
    GStringChunk *strings;
} SweepRecord;

SweepRecord *sweep_record_new(void);
void sweep_record_free(SweepRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepRecord, sweep_record_free)

// `y` is 0 where there is one axis.
static inline bool sweep_fails(const SweepRecord *record, guint check, guint x, guint y) {
    guint cell = y * record->axes[0].values->len + x;
    return (g_array_index(record->cells, uint64_t, cell) >> check & 1) != 0;
}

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
