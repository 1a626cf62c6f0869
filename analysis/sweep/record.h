// What a sweep of one case found. It owns all of its strings, and every output is made from it.
//
// A cell is one choice of a value from each axis. Cells are numbered with the first axis running
// fastest, and each is run once for each seed.
#ifndef ANALYSIS_SWEEP_RECORD_H
#define ANALYSIS_SWEEP_RECORD_H

#include "analysis/sweep/sample.h"
#include "runner/meter.h"

enum { SWEEP_MAX_AXES = 2 };

typedef struct {
    const char *name;  // as in `steps.up.at`
    GPtrArray *values; // of texts, in order; a range's are evenly spaced
} SweepAxis;

// A measure of the whole cluster, or of one pool or workload.
typedef struct {
    const char *label; // as in `evictions` or `evictions:db`
    MeasureId measure;
    const char *kind, *object; // both "" for the whole cluster
} SweepSeries;

typedef struct {
    uint32_t failed;       // runs that did something that the case does not allow
    uint64_t failing_seed; // of the first of those
    bool best;             // see sweep_mark_best
} SweepCell;

typedef struct {
    const char *path, *scenario, *case_name, *profiles;
    size_t axis_count;
    SweepAxis axes[SWEEP_MAX_AXES];
    uint32_t seeds;        // runs of each cell
    GArray *cells;         // of SweepCell
    GPtrArray *checks;     // the names of the checks and expectations that failed in some run
    GPtrArray *violations; // for each of those, a GArray of uint32_t: in how many runs of each cell
    GArray *series;        // of SweepSeries
    GArray *estimates;     // of SampleMean: cell by cell, one for each series
    GPtrArray *notes;      // what else a reader must know, a line each
    GStringChunk *strings;
} SweepRecord;

SweepRecord *sweep_record_new(void);
void sweep_record_free(SweepRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepRecord, sweep_record_free)

// By its axes.
size_t sweep_cell_count(const SweepRecord *record);

static inline guint sweep_width(const SweepRecord *record) {
    return record->axes[0].values->len;
}

static inline guint sweep_height(const SweepRecord *record) {
    return record->axis_count > 1 ? record->axes[1].values->len : 1;
}

static inline const char *sweep_value(const SweepRecord *record, size_t cell, size_t axis) {
    const guint width = sweep_width(record);
    return record->axes[axis].values->pdata[axis == 0 ? cell % width : cell / width];
}

// "maxSurge=2 drainTimeout=1h", for the caller to free.
char *sweep_setting(const SweepRecord *record, size_t cell);

static inline SweepCell *sweep_cell(const SweepRecord *record, size_t cell) {
    return &g_array_index(record->cells, SweepCell, cell);
}

static inline const SweepSeries *sweep_series(const SweepRecord *record, guint series) {
    return &g_array_index(record->series, SweepSeries, series);
}

static inline const SampleMean *sweep_estimate(const SweepRecord *record, size_t cell,
                                               guint series) {
    return &g_array_index(record->estimates, SampleMean, cell * record->series->len + series);
}

// In how many of a cell's runs.
static inline uint32_t sweep_violations(const SweepRecord *record, guint check, size_t cell) {
    return g_array_index((GArray *)record->violations->pdata[check], uint32_t, cell);
}

// In any run. `y` is 0 where there is one axis.
static inline bool sweep_fails(const SweepRecord *record, guint check, guint x, guint y) {
    return sweep_violations(record, check, (size_t)y * sweep_width(record) + x) > 0;
}

// Counts further runs of a cell in which a check fails.
void sweep_add_violations(SweepRecord *record, size_t cell, const char *check, uint32_t runs);

void sweep_note(SweepRecord *record, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Whether a cell may be recommended: all of its runs passed and finished.
bool sweep_is_sound(const SweepRecord *record, size_t cell);

// With two series or more, marks each sound cell unless another is lower in one mean and higher in
// none.
void sweep_mark_best(SweepRecord *record);

// Keeps as many of the first `count` cells as make whole rows, or else a part of the first row.
void sweep_truncate(SweepRecord *record, size_t count);

#endif
