// 95% confidence intervals for a measure taken under both policies on the same schedules.
#ifndef ANALYSIS_COMPARE_STATISTICS_H
#define ANALYSIS_COMPARE_STATISTICS_H

#include "analysis/compare/comparison.h"

typedef struct {
    double sum, sum_of_squares;
} Sums;

// A pair of zeroes adds nothing, so it need not be added.
typedef struct {
    Sums sides[SIDES];
    Sums difference;
} PairedSums;

void paired_sums_add(PairedSums *sums, double base, double with);

// Rates get Wilson's interval, and their difference Agresti and Min's, which both hold up for rare
// events. Means get the normal one.
Measure measure_of(const char *name, MeasureType type, const PairedSums *sums, int64_t samples);

#endif
