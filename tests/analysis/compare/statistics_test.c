#include "analysis/compare/statistics.h"

#include "tests/test.h"

static Measure measure_rates(int only_base, int only_with, int both, int samples) {
    PairedSums sums = {0};
    for (int i = 0; i < only_base + only_with + both; i++)
        paired_sums_add(&sums, i < only_base + both, i >= only_base);
    return measure_of("", MEASURE_RATE, &sums, samples);
}

// With no event, Wilson's upper limit is z^2 / (n + z^2).
TEST(rates_get_wilsons_interval) {
    Measure measure = measure_rates(0, 50, 0, 100);
    CU_ASSERT_DOUBLE_EQUAL(measure.sides[BASE].low, 0, 0);
    CU_ASSERT_DOUBLE_EQUAL(measure.sides[BASE].high, 3.8415 / 103.8415, 1e-5);
    CU_ASSERT_DOUBLE_EQUAL(measure.sides[WITH].low, 0.4038, 1e-4);
    CU_ASSERT_DOUBLE_EQUAL(measure.sides[WITH].high, 0.5962, 1e-4);
    CU_ASSERT(measure_differs(&measure));
}

TEST(a_few_events_are_no_difference) {
    Measure few = measure_rates(0, 2, 0, 1000), alike = measure_rates(0, 0, 400, 1000);
    CU_ASSERT(!measure_differs(&few) && !measure_differs(&alike));
}

TEST(pairing_shows_a_small_shift_among_large_swings) {
    PairedSums sums = {0};
    for (int i = 0; i < 100; i++)
        paired_sums_add(&sums, i, i + 1);
    Measure measure = measure_of("", MEASURE_OUTCOME, &sums, 100);
    CU_ASSERT(measure.sides[BASE].high > measure.sides[WITH].low);
    CU_ASSERT_DOUBLE_EQUAL(measure.difference.low, 1, 1e-9);
    CU_ASSERT(measure_differs(&measure));
}

static bool covers(Estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
}

TEST(intervals_cover_the_truth_nineteen_times_in_twenty) {
    enum { TRIALS = 2000, SAMPLES = 200 };
    Rng rng = {1};
    int covered[3] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        PairedSums rates = {0}, means = {0};
        for (int i = 0; i < SAMPLES; i++) {
            uint64_t draw = rng_below(&rng, 100);
            paired_sums_add(&rates, draw < 10, draw >= 5 && draw < 25);
            paired_sums_add(&means, 0, (double)draw);
        }
        Measure rate = measure_of("", MEASURE_RATE, &rates, SAMPLES);
        covered[0] += covers(rate.sides[BASE], 0.1);
        covered[1] += covers(rate.difference, 0.1);
        covered[2] += covers(measure_of("", MEASURE_OUTCOME, &means, SAMPLES).difference, 49.5);
    }
    for (size_t i = 0; i < COUNT_OF(covered); i++)
        CU_ASSERT_DOUBLE_EQUAL((double)covered[i] / TRIALS, 0.95, 0.02);
}
