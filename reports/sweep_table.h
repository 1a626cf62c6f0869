// A sweep's settings one by one, with their measures: as a table, CSV and JSON.
#ifndef REPORTS_SWEEP_TABLE_H
#define REPORTS_SWEEP_TABLE_H

#include "analysis/sweep/record.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"

void sweep_append_table(GString *out, const Palette *palette, const SweepRecord *record);

// The key `points` of an open object.
void sweep_write_points(Json *json, const SweepRecord *record);

// Of SweepRecord, all with the same axes. What has no value is empty.
void sweeps_append_csv(GString *out, const GPtrArray *records);

static inline bool series_is_time(const SweepSeries *series) {
    return measure_info[series->measure].reading >= READ_TIME;
}

#endif
