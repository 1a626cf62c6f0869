// The measures that a sweep takes: from --measure to series, and from a run to their values.
#ifndef ANALYSIS_SWEEP_SERIES_H
#define ANALYSIS_SWEEP_SERIES_H

#include "analysis/sweep/record.h"

// `arguments` ends with NULL. Each is a list of MEASURE or MEASURE:PATTERN, separated by commas.
// The pattern, which may hold `*`, chooses pools and workloads by NAME or by KIND/NAME.
bool sweep_add_series(SweepRecord *record, const ClusterSpec *spec, char *const *arguments,
                      GError **error);

// Fails if this run's cluster lacks the pool or workload.
bool series_read(const SweepSeries *series, const ClusterSpec *spec, const Measures *measures,
                 double *value, GError **error);

#endif
