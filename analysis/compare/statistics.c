#include "analysis/compare/statistics.h"

#include <math.h>

#define Z 1.959964 // the normal distribution's 97.5th percentile

static void add(Sums *sums, double value) {
    sums->sum += value;
    sums->sum_of_squares += value * value;
}

void paired_sums_add(PairedSums *sums, double base, double with) {
    add(&sums->sides[BASE], base);
    add(&sums->sides[WITH], with);
    add(&sums->difference, with - base);
}

static double squared_deviations(Sums sums, double n) {
    return MAX(sums.sum_of_squares - sums.sum * sums.sum / n, 0);
}

static Estimate estimate_mean(Sums sums, double n) {
    double mean = sums.sum / n;
    double margin = n > 1 ? Z * sqrt(squared_deviations(sums, n) / (n - 1) / n) : 0;
    return (Estimate){mean, mean - margin, mean + margin};
}

static Estimate estimate_rate(Sums sums, double n) {
    double centre = (sums.sum + Z * Z / 2) / (n + Z * Z);
    double margin = Z * sqrt(squared_deviations(sums, n) + Z * Z / 4) / (n + Z * Z);
    return (Estimate){sums.sum / n, sums.sum > 0 ? centre - margin : 0,
                      sums.sum < n ? centre + margin : 1};
}

// Half a schedule is added to each of the four combinations.
static Estimate estimate_rate_difference(Sums sums, double n) {
    Sums padded = {sums.sum, sums.sum_of_squares + 1};
    double centre = sums.sum / (n + 2);
    double margin = Z * sqrt(squared_deviations(padded, n + 2)) / (n + 2);
    return (Estimate){sums.sum / n, MAX(centre - margin, -1), MIN(centre + margin, 1)};
}

Measure measure_of(const char *name, MeasureType type, const PairedSums *sums, int64_t samples) {
    Measure measure = {.name = name, .type = type, .samples = samples};
    double n = (double)samples;
    for (Side side = BASE; side < SIDES; side++)
        measure.sides[side] =
            (type == MEASURE_RATE ? estimate_rate : estimate_mean)(sums->sides[side], n);
    measure.difference =
        (type == MEASURE_RATE ? estimate_rate_difference : estimate_mean)(sums->difference, n);
    return measure;
}
