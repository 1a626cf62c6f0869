// Sweeps in the results database.
#ifndef REPORTS_STORE_SWEEPS_H
#define REPORTS_STORE_SWEEPS_H

#include "analysis/sweep/record.h"
#include "reports/store/store.h"

// With its points, in one transaction.
bool results_save_sweep(Results *results, const SweepRecord *sweep, GError **error);

// Of SweepRecord, which the array owns.
GPtrArray *results_load_sweeps(Results *results, int64_t invocation_id, GError **error);

extern const Layout sweep_layout, sweep_point_layout, sweep_violation_layout, sweep_measure_layout;

#endif
