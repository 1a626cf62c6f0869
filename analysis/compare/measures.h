// Violation rates and outcomes under both policies.
#ifndef ANALYSIS_COMPARE_MEASURES_H
#define ANALYSIS_COMPARE_MEASURES_H

#include "analysis/compare/comparison.h"
#include "runner/run.h"

// The outcomes of the comparison's two runs.
void measures_add_plain(ComparisonRecord *comparison);

// A search builds each schedule on earlier ones, so its counts allow no confidence interval. This
// draws independent schedules from the same menu, and runs each under both policies.
void measures_add_sampled(ComparisonRecord *comparison, Runner *runner,
                          const Case *const cases[SIDES], int64_t samples);

#endif
