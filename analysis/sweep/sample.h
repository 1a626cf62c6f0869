// What some runs say of a measure.
#ifndef ANALYSIS_SWEEP_SAMPLE_H
#define ANALYSIS_SWEEP_SAMPLE_H

#include <stdint.h>

// Zeroed, it has no runs.
typedef struct {
    uint32_t finished, unfinished;
    double mean, squares; // the latter is the sum of squared distances from the mean
    double min, max;
} Observations;

// NAN stands for a run that never finished.
void sample_add(Observations *sample, double value);

// A mean of only the runs that finished would flatter. So if one did not, all but `min` are NAN.
typedef struct {
    double mean;
    double low, high; // the mean's 95% confidence interval, by Student's t; for one run, its value
    double min, max;
    uint32_t unfinished;
} SampleMean;

SampleMean sample_mean(const Observations *sample);

#endif
