#include "sim/search/shrink.h"

#include <stdlib.h>

#include "sim/search/survey.h"

enum { TRANSPLANT_TRIES = 8 };

static const Duration round_amounts[] = {
    0,           1,           2,           5,           10,         20,         50,
    100,         200,         500,         SECOND,      2 * SECOND, 5 * SECOND, 10 * SECOND,
    15 * SECOND, 20 * SECOND, 30 * SECOND, 45 * SECOND, MINUTE,     2 * MINUTE, 5 * MINUTE};

// For an amount that has to end within a window of time.
static const Duration grids[] = {10 * MINUTE, MINUTE, 10 * SECOND, SECOND, 100, 10};

typedef struct {
    Subject *subject;
    Schedule *schedule;
    Symptom symptom;
} Shrinker;

bool schedule_reproduces(Subject *subject, const Schedule *schedule, Symptom symptom) {
    Outcome outcome;
    subject_try(subject, schedule, &outcome);
    return outcome_shows(&outcome, symptom) &&
           (size_t)__builtin_popcount(outcome.hit) == schedule->count;
}

// Deviations that no longer hit anything go too.
static bool adopt(const Shrinker *shrinker, Schedule *candidate) {
    Outcome outcome;
    subject_try(shrinker->subject, candidate, &outcome);
    if (!outcome_shows(&outcome, shrinker->symptom))
        return false;
    schedule_filter(candidate, outcome.hit);
    schedule_copy(shrinker->schedule, candidate);
    return true;
}

// Without an earlier deviation, a later one may need another occurrence or a longer delay.
static bool adopt_adjusted(const Shrinker *shrinker, const Schedule *shorter) {
    for (size_t i = 0; i < shorter->count; i++) {
        Deviation original = shorter->deviations[i];
        SiteTraits traits = shrinker->subject->traits(shrinker->subject, original.site);
        Deviation variants[] = {original, original, original};
        variants[0].occurrence = GREATER(original.occurrence - 1, 1);
        variants[1].occurrence++;
        variants[2].amount =
            original.kind == DEVIATION_DELAY ? traits.longest_delay : original.amount;
        for (size_t j = 0; j < COUNT_OF(variants); j++) {
            Schedule candidate = *shorter;
            candidate.deviations[i] = variants[j];
            if (adopt(shrinker, &candidate))
                return true;
        }
    }
    return false;
}

static bool drop_one(const Shrinker *shrinker, bool adjusting) {
    for (size_t i = 0; i < shrinker->schedule->count; i++) {
        Schedule candidate = *shrinker->schedule;
        schedule_filter(&candidate, ~(1U << i));
        if (adjusting ? adopt_adjusted(shrinker, &candidate) : adopt(shrinker, &candidate))
            return true;
    }
    return false;
}

static bool change(const Shrinker *shrinker, size_t index, DeviationKind kind, Duration amount) {
    Schedule candidate = *shrinker->schedule;
    Deviation *deviation = &candidate.deviations[index];
    if (kind == DEVIATION_DELAY && amount == 0)
        return false;
    deviation->kind = kind;
    deviation->amount = amount;
    return adopt(shrinker, &candidate);
}

static void soften(const Shrinker *shrinker, size_t index) {
    Deviation old = shrinker->schedule->deviations[index];
    SiteTraits traits = shrinker->subject->traits(shrinker->subject, old.site);
    Duration longest = old.kind == DEVIATION_KILL ? traits.longest_down : traits.longest_delay;
    if (old.kind != DEVIATION_DELAY && old.kind != DEVIATION_KILL)
        return;
    for (size_t i = 0; i < COUNT_OF(round_amounts) && round_amounts[i] <= old.amount; i++)
        if (round_amounts[i] == old.amount || change(shrinker, index, old.kind, round_amounts[i]))
            return;
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        Duration below = old.amount - old.amount % grids[i];
        if (below == old.amount || change(shrinker, index, old.kind, below))
            return;
        Duration above = below + grids[i];
        if (below > 0 && above <= longest && change(shrinker, index, old.kind, above))
            return;
    }
}

void schedule_shrink(Subject *subject, Schedule *schedule, Symptom symptom) {
    Shrinker shrinker = {subject, schedule, symptom};
    while (drop_one(&shrinker, false) || drop_one(&shrinker, true))
        continue;
    size_t count = 0;
    do {
        count = schedule->count;
        for (size_t i = 0; i < schedule->count; i++)
            soften(&shrinker, i);
        while (drop_one(&shrinker, false))
            continue;
    } while (schedule->count < count);
}

// The target of the deviation's class that is nearest in time, of those not yet taken or tried.
static size_t nearest_target(const Survey *survey, const Deviation *deviation, Time time) {
    size_t nearest = survey->count;
    for (size_t i = 0; i < survey->count; i++) {
        const Target *target = &survey->targets[i];
        if (target_suits(target, deviation) &&
            (nearest == survey->count ||
             llabs(target->time - time) < llabs(survey->targets[nearest].time - time)))
            nearest = i;
    }
    return nearest;
}

// Places the deviations that follow those in `placed`. Later ones get fewer tries.
// NOLINTNEXTLINE(misc-no-recursion): at most SCHEDULE_CAPACITY deep
static bool place_rest(const Shrinker *shrinker, const Time *times, Schedule *placed) {
    size_t index = placed->count;
    if (index == shrinker->schedule->count)
        return schedule_reproduces(shrinker->subject, placed, shrinker->symptom);
    const Deviation *original = &shrinker->schedule->deviations[index];
    Survey survey = {0};
    survey_take(&survey, shrinker->subject, placed);
    bool done = false;
    for (size_t tries = GREATER((size_t)TRANSPLANT_TRIES >> index, 1); !done && tries > 0;
         tries--) {
        size_t target = nearest_target(&survey, original, times[index]);
        if (target == survey.count)
            break;
        survey.targets[target].taken = true;
        placed->deviations[index] = survey_move(&survey, target, original);
        placed->count = index + 1;
        done = place_rest(shrinker, times, placed);
    }
    survey_clear(&survey);
    return done;
}

bool schedule_transplant(Subject *subject, Schedule *schedule, const Time *times, Symptom symptom) {
    if (schedule_reproduces(subject, schedule, symptom))
        return true;
    Schedule placed = {0};
    if (schedule->count == 0 ||
        !place_rest(&(Shrinker){subject, schedule, symptom}, times, &placed))
        return false;
    schedule_copy(schedule, &placed);
    return true;
}
