#include "analysis/sweep/sample.h"

#include <math.h>

#include "sim/base.h"

// Welford's way, in which equal values have exactly no spread.
void sample_add(Observations *sample, double value) {
    if (isnan(value)) {
        sample->unfinished++;
        return;
    }
    sample->min = sample->finished > 0 ? fmin(sample->min, value) : value;
    sample->max = sample->finished > 0 ? fmax(sample->max, value) : value;
    const double distance = value - sample->mean;
    sample->mean += distance / ++sample->finished;
    sample->squares += distance * (value - sample->mean);
}

// The 97.5th percentile. Past the table, Fisher's expansion is right to 0.1%.
static double student_t(uint32_t freedom) {
    static const double table[] = {0, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706};
    const double n = freedom;
    return freedom < COUNT_OF(table) ? table[freedom]
                                     : 1.95996 + (2.37227 + (2.8225 + 2.5558 / n) / n) / n;
}

SampleMean sample_mean(const Observations *sample) {
    const uint32_t runs = sample->finished;
    if (sample->unfinished > 0 || runs == 0)
        return (SampleMean){NAN, NAN, NAN, runs > 0 ? sample->min : NAN, NAN, sample->unfinished};
    const double margin =
        runs > 1 ? student_t(runs - 1) * sqrt(sample->squares / (runs - 1) / runs) : 0;
    return (SampleMean){.mean = sample->mean,
                        .low = fmax(sample->mean - margin, 0),
                        .high = sample->mean + margin,
                        .min = sample->min,
                        .max = sample->max};
}
