#include "sim/search/shrink.h"

#include <limits.h>
#include <stdlib.h>

#include "sim/search/survey.h"

static const Duration round_amounts[] = {
    0,           1,           2,           5,           10,         20,         50,
    100,         200,         500,         SECOND,      2 * SECOND, 5 * SECOND, 10 * SECOND,
    15 * SECOND, 20 * SECOND, 30 * SECOND, 45 * SECOND, MINUTE,     2 * MINUTE, 5 * MINUTE};

// For an amount that has to end within a window of time.
static const Duration grids[] = {10 * MINUTE, MINUTE, 10 * SECOND, SECOND, 100, 10};

typedef struct {
    Subject *subject;
    Schedule *schedule;
    Cause cause;
} Shrinker;

bool schedule_reproduces(Subject *subject, const Schedule *schedule, Cause cause) {
    Outcome outcome;
    subject_try(subject, schedule, &outcome);
    return outcome_shows(&outcome, cause) &&
           (size_t)__builtin_popcount(outcome.hit) == schedule->count;
}

// Deviations that no longer hit anything go too.
static bool adopt(const Shrinker *shrinker, Schedule *candidate) {
    if (subject_is_out_of_time(shrinker->subject))
        return false;
    Outcome outcome;
    subject_try(shrinker->subject, candidate, &outcome);
    if (!outcome_shows(&outcome, shrinker->cause))
        return false;
    schedule_filter(candidate, outcome.hit);
    schedule_copy(shrinker->schedule, candidate);
    return true;
}

// Without an earlier deviation, a later one may need another occurrence or a longer delay.
static bool adopt_adjusted(const Shrinker *shrinker, const Schedule *shorter) {
    for (size_t i = 0; i < shorter->count; i++) {
        Deviation original = shorter->deviations[i];
        if (original.kind == DEVIATION_INVENTED)
            continue;
        SiteTraits traits = shrinker->subject->traits(shrinker->subject, original.site);
        Deviation variants[] = {original, original, original};
        variants[0].occurrence = GREATER(original.occurrence - 1, 1);
        variants[1].occurrence++;
        variants[2].amount =
            original.kind == DEVIATION_DELAY ? traits.longest_delay : original.amount;
        for (size_t j = 0; j < COUNT_OF(variants); j++) {
            Schedule candidate = *shorter;
            candidate.deviations[i] = variants[j];
            if (schedule_find(shorter, &variants[j]) != i && adopt(shrinker, &candidate))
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

// Another story gives the other deviations other addresses. `times` are those of the candidate's.
static bool adopt_story(const Shrinker *shrinker, Schedule *candidate, const Time *times) {
    if (subject_is_out_of_time(shrinker->subject) ||
        !schedule_transplant(shrinker->subject, candidate, times, shrinker->cause))
        return false;
    schedule_copy(shrinker->schedule, candidate);
    return true;
}

static size_t count_inventions(const Schedule *schedule) {
    return (size_t)__builtin_popcount(schedule_select(schedule, DEVIATION_INVENTED));
}

static bool drop_invention(const Shrinker *shrinker) {
    size_t inventions = count_inventions(shrinker->schedule);
    if (inventions == 0 || inventions == shrinker->schedule->count)
        return false;
    Time times[SCHEDULE_CAPACITY];
    schedule_date(shrinker->subject, shrinker->schedule, times);
    for (size_t i = 0; i < inventions; i++) {
        Schedule candidate = *shrinker->schedule;
        schedule_filter(&candidate, ~(1U << i));
        if (adopt_story(shrinker, &candidate, times + 1)) // only the others' times count
            return true;
    }
    return false;
}

static void soften_invention(const Shrinker *shrinker, size_t index) {
    for (unsigned n = 0;; n++) {
        Schedule candidate = *shrinker->schedule;
        if (!shrinker->subject->inventor->simplify(&candidate.deviations[index], n))
            return;
        if (schedule_find(shrinker->schedule, &candidate.deviations[index]) != index &&
            !subject_is_out_of_time(shrinker->subject) &&
            schedule_reproduces(shrinker->subject, &candidate, shrinker->cause)) {
            schedule_copy(shrinker->schedule, &candidate);
            n = UINT_MAX; // again from the first
        }
    }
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
    if (old.kind == DEVIATION_INVENTED)
        soften_invention(shrinker, index);
    if (old.kind != DEVIATION_DELAY && old.kind != DEVIATION_KILL)
        return;
    SiteTraits traits = shrinker->subject->traits(shrinker->subject, old.site);
    Duration longest = old.kind == DEVIATION_KILL ? traits.longest_down : traits.longest_delay;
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

static void drop_needless(const Shrinker *shrinker) {
    while (drop_one(shrinker, false) || drop_invention(shrinker) || drop_one(shrinker, true))
        continue;
}

static void soften_all(const Shrinker *shrinker) {
    size_t count = 0;
    do {
        count = shrinker->schedule->count;
        for (size_t i = 0; i < shrinker->schedule->count; i++)
            soften(shrinker, i);
        while (drop_one(shrinker, false))
            continue;
    } while (shrinker->schedule->count < count);
}

void schedule_shrink(Subject *subject, Schedule *schedule, Cause cause) {
    Shrinker shrinker = {subject, schedule, cause};
    drop_needless(&shrinker);
    soften_all(&shrinker);
}

static bool is_accounted_for(const GArray *routes, const Route *route) {
    for (guint i = 0; i < routes->len; i++)
        if (route_accounts_for(&g_array_index(routes, Route, i), route))
            return true;
    return false;
}

GArray *routes_shrink(Subject *subject, const CauseTally *tally, size_t most) {
    GArray *routes = g_array_new(FALSE, FALSE, sizeof(Route));
    for (size_t i = 0; i < tally->route_count && routes->len < most; i++) {
        Route route = tally->routes[i];
        if (i > 0 && (subject_is_out_of_time(subject) || is_accounted_for(routes, &route)))
            continue;
        Shrinker shrinker = {subject, &route.schedule, tally->cause};
        drop_needless(&shrinker);
        route = route_of(subject, &route.schedule);
        if (is_accounted_for(routes, &route))
            continue;
        soften_all(&shrinker);
        route = route_of(subject, &route.schedule);
        if (is_accounted_for(routes, &route))
            continue;
        for (guint j = routes->len; j-- > 0;)
            if (route_accounts_for(&route, &g_array_index(routes, Route, j)))
                g_array_remove_index(routes, j);
        g_array_append_val(routes, route);
    }
    return routes;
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
static bool place_rest(const Shrinker *shrinker, const Time *times, size_t first_tries,
                       Schedule *placed) {
    size_t index = placed->count;
    if (index == shrinker->schedule->count)
        return schedule_reproduces(shrinker->subject, placed, shrinker->cause);
    const Deviation *original = &shrinker->schedule->deviations[index];
    Survey survey = {0};
    survey_take(&survey, shrinker->subject, (Attempt){.schedule = placed});
    bool done = false;
    for (size_t tries = GREATER(first_tries >> (index - count_inventions(placed)), 1);
         !done && tries > 0 && !subject_is_out_of_time(shrinker->subject); tries--) {
        size_t target = nearest_target(&survey, original, times[index]);
        if (target == survey.count)
            break;
        survey.targets[target].taken = true;
        placed->deviations[index] = survey_move(&survey, target, original);
        placed->count = index + 1;
        done = place_rest(shrinker, times, first_tries, placed);
    }
    survey_clear(&survey);
    return done;
}

bool schedule_transplant_widely(Subject *subject, Schedule *schedule, const Time *times,
                                Cause cause, size_t tries) {
    if (schedule_reproduces(subject, schedule, cause))
        return true;
    Schedule placed = *schedule;
    placed.count = count_inventions(schedule);
    if (placed.count == schedule->count ||
        !place_rest(&(Shrinker){subject, schedule, cause}, times, tries, &placed))
        return false;
    schedule_copy(schedule, &placed);
    return true;
}

bool schedule_lengthen(const Subject *subject, Schedule *schedule) {
    enum { FACTOR = 8 };
    bool any = false;
    for (Deviation *each = schedule->deviations; each < schedule->deviations + schedule->count;
         each++) {
        if (each->kind != DEVIATION_DELAY)
            continue;
        SiteTraits traits = subject->traits(subject, each->site);
        Duration longer = traits.window ? 0 : LESSER(each->amount * FACTOR, traits.longest_delay);
        any |= longer > each->amount;
        each->amount = GREATER(longer, each->amount);
    }
    return any;
}
