#include "analysis/sweep/record.h"

#include <math.h>

#include "tests/test.h"

static SampleMean mean_of(const double *values, size_t count) {
    Observations sample = {0};
    for (size_t i = 0; i < count; i++)
        sample_add(&sample, values[i]);
    return sample_mean(&sample);
}

// Both samples have a standard error of 1, so the margin is the t of a printed table.
TEST(a_mean_has_students_interval) {
    const SampleMean few = mean_of((double[]){19, 21}, 2);
    CU_ASSERT(few.mean == 20 && few.min == 19 && few.max == 21);
    CU_ASSERT_DOUBLE_EQUAL(few.high - few.mean, 12.706, 0.001);
    const SampleMean more = mean_of((double[]){7, 13, 7, 13, 7, 13, 7, 13, 7, 13}, 10);
    CU_ASSERT_DOUBLE_EQUAL(more.mean - more.low, 2.262, 0.002);
    const SampleMean same = mean_of((double[]){0.1, 0.1, 0.1}, 3);
    CU_ASSERT(same.low == 0.1 && same.high == 0.1);
}

TEST(one_run_that_never_finishes_leaves_no_mean) {
    const SampleMean mean = mean_of((double[]){5, NAN, 3}, 3);
    CU_ASSERT(isnan(mean.mean) && isnan(mean.high) && isnan(mean.max) && mean.min == 3);
    CHECK_INT(mean.unfinished, 1);
}

// Six by four, with two series of few distinct values.
static SweepRecord *random_sweep(Rng *rng) {
    SweepRecord *sweep = sweep_record_new();
    sweep->axis_count = 2;
    g_ptr_array_set_size(sweep->axes[0].values, 6);
    g_ptr_array_set_size(sweep->axes[1].values, 4);
    g_array_set_size(sweep->series, 2);
    for (int cell = 0; cell < 24; cell++) {
        g_array_append_vals(sweep->cells, &(SweepCell){.failed = rng_below(rng, 5) == 0}, 1);
        for (int series = 0; series < 2; series++) {
            const double value = rng_below(rng, 10) == 0 ? NAN : (double)rng_below(rng, 6);
            const SampleMean mean = mean_of(&value, 1);
            g_array_append_val(sweep->estimates, mean);
        }
    }
    return sweep;
}

static bool is_beaten(const SweepRecord *sweep, guint cell) {
    for (guint other = 0; other < sweep->cells->len; other++) {
        const double x =
            sweep_estimate(sweep, other, 0)->mean - sweep_estimate(sweep, cell, 0)->mean;
        const double y =
            sweep_estimate(sweep, other, 1)->mean - sweep_estimate(sweep, cell, 1)->mean;
        if (sweep_is_sound(sweep, other) && x <= 0 && y <= 0 && x + y < 0)
            return true;
    }
    return false;
}

TEST(the_best_settings_are_the_sound_ones_that_none_beats) {
    Rng rng = {1};
    for (int round = 0; round < 100; round++) {
        g_autoptr(SweepRecord) sweep = random_sweep(&rng);
        sweep_mark_best(sweep);
        for (guint cell = 0; cell < sweep->cells->len; cell++)
            CHECK_INT(sweep_cell(sweep, cell)->best,
                      sweep_is_sound(sweep, cell) && !is_beaten(sweep, cell));
    }
}

TEST(a_sweep_that_is_cut_short_keeps_whole_rows) {
    const guint kept[][2] = {{0, 0}, {4, 4}, {6, 6}, {11, 6}, {23, 18}};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        g_autoptr(SweepRecord) sweep = random_sweep(&(Rng){1});
        sweep_add_violations(sweep, 5, "no-leak", 1);
        sweep_truncate(sweep, kept[i][0]);
        CHECK_INT(sweep->cells->len, kept[i][1]);
        CHECK_INT(sweep_cell_count(sweep), kept[i][1]);
        CHECK_INT(sweep->checks->len, kept[i][1] > 5);
    }
}
