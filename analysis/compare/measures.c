#include "analysis/compare/measures.h"

#include <math.h>

#include "analysis/compare/statistics.h"
#include "analysis/search/case_subject.h"
#include "analysis/search/results.h"
#include "sim/search/aim.h"

typedef struct {
    const char *check;
    bool violated[SIDES]; // by the current schedule
    PairedSums sums;
} Rate;

typedef struct {
    PairedSums outcomes[MEASURE_COUNT];
    int64_t pairs[MEASURE_COUNT]; // in which both runs have a value
    GArray *rates;                // the first is of any check
    PairedSums *firings;          // for each rule of the new policy
} Sample;

static void add_outcomes(Sample *sample, const MeasureValues sides[SIDES]) {
    for (MeasureId id = 0; id < MEASURE_COUNT; id++) {
        const double base = sides[BASE].values[id], with = sides[WITH].values[id];
        if (isnan(base) || isnan(with))
            continue;
        sample->pairs[id]++;
        paired_sums_add(&sample->outcomes[id], base, with);
    }
}

static void append(ComparisonRecord *comparison, const char *name, MeasureType type,
                   const PairedSums *sums, int64_t samples) {
    if (samples == 0)
        return;
    Measure measure = measure_of(comparison_printf(comparison, "%s", name), type, sums, samples);
    g_array_append_val(comparison->measures, measure);
}

static void append_outcomes(ComparisonRecord *comparison, const Sample *sample) {
    for (MeasureId id = 0; id < MEASURE_COUNT; id++)
        append(comparison, measure_info[id].name, MEASURE_OUTCOME, &sample->outcomes[id],
               sample->pairs[id]);
}

void measures_add_plain(ComparisonRecord *comparison) {
    MeasureValues sides[SIDES];
    for (Side side = BASE; side < SIDES; side++)
        for (MeasureId id = 0; id < MEASURE_COUNT; id++)
            sides[side].values[id] =
                run_record_measure(comparison->runs[side], measure_info[id].name, "");
    Sample sample = {0};
    add_outcomes(&sample, sides);
    append_outcomes(comparison, &sample);
}

static void mark_violated(Sample *sample, const char *check, Side side) {
    guint index = 1;
    while (index < sample->rates->len &&
           !g_str_equal(g_array_index(sample->rates, Rate, index).check, check))
        index++;
    if (index == sample->rates->len)
        g_array_append_vals(sample->rates, &(Rate){.check = check}, 1);
    g_array_index(sample->rates, Rate, index).violated[side] = true;
    g_array_index(sample->rates, Rate, 0).violated[side] = true;
}

static void run_pair(Sample *sample, Runner *runner, const Case *const cases[SIDES], RunPlan plan) {
    MeasureValues outcomes[SIDES];
    for (Side side = BASE; side < SIDES; side++) {
        plan.c = cases[side];
        const Trial *trial = runner_try(runner, &plan);
        outcomes[side] = trial->measures.all;
        for (size_t i = 0; i < trial->violation_count; i++)
            mark_violated(sample, violation_name(plan.c, &trial->violations[i]), side);
        if (trial->status != SIM_OK)
            mark_violated(sample, ABORTED_CHECK, side);
        for (size_t i = 0; side == WITH && i < plan.c->policy.rules.count; i++)
            paired_sums_add(&sample->firings[i], 0, (double)trial->firings[i]);
    }
    add_outcomes(sample, outcomes);
    for (guint i = 0; i < sample->rates->len; i++) {
        Rate *rate = &g_array_index(sample->rates, Rate, i);
        paired_sums_add(&rate->sums, rate->violated[BASE], rate->violated[WITH]);
        rate->violated[BASE] = rate->violated[WITH] = false;
    }
}

// Either policy's run may be the one aimed at, so that neither is spared.
static void draw_schedule(const Aim aims[SIDES], Rng *rng, Schedule *schedule) {
    const Aim *aim = &aims[rng_below(rng, SIDES)];
    schedule->count = 0;
    aim_move_windows(aim, rng, schedule);
    for (uint64_t left = rng_below(rng, aim->survey.subject->max_deviations + 1); left > 0; left--)
        aim_add_deviation(aim, draw_at_random(rng), schedule);
}

void measures_add_sampled(ComparisonRecord *comparison, Runner *runner,
                          const Case *const cases[SIDES], int64_t samples) {
    g_autoptr(CaseSubject) base = case_subject_new(runner, cases[BASE]);
    g_autoptr(CaseSubject) with = case_subject_new(runner, cases[WITH]);
    Aim aims[SIDES] = {0};
    Schedule schedule = {0};
    aim_prepare(&aims[BASE], &base->subject, &schedule);
    aim_prepare(&aims[WITH], &with->subject, &schedule);
    Rules rules = cases[WITH]->policy.rules;
    g_autoptr(GArray) rates = g_array_new(FALSE, FALSE, sizeof(Rate));
    g_autofree PairedSums *firings = g_new0(PairedSums, rules.count);
    Sample sample = {.rates = g_array_append_vals(rates, &(Rate){.check = "any violation"}, 1),
                     .firings = firings};
    Rng rng = {rng_mix(comparison->seed)};
    for (int64_t i = 0; i < samples; i++) {
        draw_schedule(aims, &rng, &schedule);
        run_pair(
            &sample, runner, cases,
            (RunPlan){.schedule = &schedule, .seed = rng_below(&rng, INT64_MAX), .measured = true});
    }
    aim_clear(&aims[BASE]);
    aim_clear(&aims[WITH]);

    for (guint i = 0; i < rates->len; i++)
        append(comparison, g_array_index(rates, Rate, i).check, MEASURE_RATE,
               &g_array_index(rates, Rate, i).sums, samples);
    append_outcomes(comparison, &sample);
    for (size_t i = 0; i < rules.count; i++)
        append(comparison, rules.items[i].name, MEASURE_RULE, &firings[i], samples);
}
