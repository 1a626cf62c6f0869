#include "sim/search/aim.h"

#include <glib.h>
#include <math.h>

#define NEAR (250 * MILLISECOND)     // to a change, for a target to count as part of its moment
#define AFTERMATH (2 * SECOND)       // of a deviation, in which a second one is most promising
#define NEAR_MISS (30 * MILLISECOND) // how far from its mark an aimed delay may end

enum {
    UNIT_WEIGHT = 1 << 16,
    NEAR_BOOST = 16,
    AFTERMATH_BOOST = 6,
    BEFOREHAND_DAMPING = 16,
    CLASS_BITS = 9,
    LEAST_COST = 4096, // of a schedule, in choices, so that a short run is searched evenly
    MAX_MOVED_WINDOWS = SCHEDULE_CAPACITY / 2,
};

typedef enum { SIZE_NONE, SIZE_EVEN, SIZE_MAGNITUDE, SIZE_TO_A_MARK } Sizing;

typedef struct {
    DeviationKind kind;
    Sizing sizing;
    uint8_t weight, window_weight;
} Sort;

static const Sort sorts[] = {
    {DEVIATION_DELAY, SIZE_EVEN, 10, 5},     {DEVIATION_DELAY, SIZE_MAGNITUDE, 9, 1},
    {DEVIATION_DELAY, SIZE_TO_A_MARK, 5, 4}, {DEVIATION_FAIL_BEFORE, SIZE_NONE, 4, 0},
    {DEVIATION_FAIL_AFTER, SIZE_NONE, 6, 0}, {DEVIATION_KILL, SIZE_NONE, 4, 0},
    {DEVIATION_KILL, SIZE_EVEN, 4, 0},       {DEVIATION_PICK, SIZE_NONE, 1, 0},
};

static size_t class_of(Site site) {
    return site_class(site) * 0x9E3779B1U >> (32 - CLASS_BITS);
}

// Sets each total to 1 for a target near an eventful one, and to 0 otherwise.
static void mark_eventful_moments(Aim *aim) {
    const Target *targets = aim->survey.targets;
    Time event = -FOREVER;
    for (size_t i = 0; i < aim->survey.count; i++) {
        event = targets[i].traits.eventful ? targets[i].time : event;
        aim->totals[i] = targets[i].time - event <= NEAR;
    }
    event = FOREVER;
    for (size_t i = aim->survey.count; i-- > 0;) {
        event = targets[i].traits.eventful ? targets[i].time : event;
        aim->totals[i] |= event - targets[i].time <= NEAR;
    }
}

static Duration longest_amount(const Schedule *schedule, Site site) {
    Duration longest = 0;
    for (size_t i = 0; i < schedule->count; i++)
        if (site_equal(schedule->deviations[i].site, site))
            longest = GREATER(longest, schedule->deviations[i].amount);
    return longest;
}

// Sets each total to the target's own weight. A deviation well before the surveyed ones would
// mostly make those miss.
static void weigh_moments(Aim *aim) {
    const Survey *survey = &aim->survey;
    Time disturbed_until = -FOREVER, builds_from = -FOREVER;
    for (size_t i = 0; i < survey->count; i++)
        if (survey->targets[i].taken && !survey->targets[i].traits.window)
            builds_from = survey->targets[i].time - NEAR;
    for (size_t i = 0; i < survey->count; i++) {
        const Target *target = &survey->targets[i];
        if (target->taken) {
            Duration amount = longest_amount(&survey->schedule, target->site);
            disturbed_until = GREATER(disturbed_until, target->time + amount + AFTERMATH);
        }
        bool is_open = target->traits.allowed != 0 && !target->traits.window && !target->taken;
        aim->totals[i] = (uint64_t)is_open * GREATER(target->traits.interest, 1) * UNIT_WEIGHT *
                         (aim->totals[i] != 0 ? NEAR_BOOST : 1) *
                         (target->time <= disturbed_until ? AFTERMATH_BOOST : 1) /
                         (target->time < builds_from ? BEFOREHAND_DAMPING : 1);
    }
}

// A schedule costs what is left of the run after its deviation.
static double cheapness(const Aim *aim, size_t target) {
    return aim->is_thrifty ? 1 / (double)(aim->survey.count - target + LEAST_COST) : 1;
}

// A class's weight grows only with the root of its size, so that a busy loop leaves room for what
// happens once. Thrift moves weight only within a class.
static void add_up_weights(Aim *aim) {
    const Survey *survey = &aim->survey;
    struct {
        double size, weight, cheap_weight;
    } classes[1 << CLASS_BITS] = {0};
    for (size_t i = 0; i < survey->count; i++) {
        size_t class = class_of(survey->targets[i].site);
        classes[class].size++;
        classes[class].weight += (double)aim->totals[i];
        classes[class].cheap_weight += (double)aim->totals[i] * cheapness(aim, i);
    }
    double scales[1 << CLASS_BITS];
    for (size_t class = 0; class < COUNT_OF(classes); class ++)
        if (classes[class].weight > 0)
            scales[class] =
                classes[class].weight / classes[class].cheap_weight / sqrt(classes[class].size);
    uint64_t total = 0;
    for (size_t i = 0; i < survey->count; i++) {
        if (aim->totals[i] != 0)
            total += 1 + (uint64_t)((double)aim->totals[i] * cheapness(aim, i) *
                                    scales[class_of(survey->targets[i].site)]);
        aim->totals[i] = total;
    }
}

void aim_prepare_noting(Aim *aim, Subject *subject, const Schedule *schedule, Novelty *novelty) {
    Survey *survey = &aim->survey;
    survey_take(survey, subject,
                (Attempt){.schedule = schedule, .novelty = novelty, .will_branch = true});
    if (aim->capacity < survey->capacity) {
        aim->capacity = survey->capacity;
        aim->totals = g_renew(uint64_t, aim->totals, aim->capacity);
        aim->windows = g_renew(size_t, aim->windows, aim->capacity);
    }
    aim->window_count = 0;
    aim->deviation_count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Target *target = &survey->targets[i];
        if (!target->traits.window)
            aim->deviation_count += target->taken;
        else if (target->traits.allowed != 0)
            aim->windows[aim->window_count++] = i;
    }
    mark_eventful_moments(aim);
    weigh_moments(aim);
    add_up_weights(aim);
}

void aim_clear(Aim *aim) {
    survey_clear(&aim->survey);
    g_free(aim->totals);
    g_free(aim->windows);
    *aim = (Aim){0};
}

static uint64_t total_before(const Aim *aim, size_t target) {
    return target > 0 ? aim->totals[target - 1] : 0;
}

// From 0 to bound - 1, in the order of the fractions.
static uint64_t share_of(uint64_t fraction, uint64_t bound) {
    uint64_t share = (uint64_t)((double)fraction * 0x1p-64 * (double)bound);
    return LESSER(share, bound - 1);
}

// One of the targets from `first` up to but not including `end`; `end` if none has any weight.
static size_t draw_target(const Aim *aim, uint64_t fraction, size_t first, size_t end) {
    uint64_t range = total_before(aim, end) - total_before(aim, first);
    if (range == 0)
        return end;
    uint64_t drawn = total_before(aim, first) + share_of(fraction, range);
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (aim->totals[middle] <= drawn)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static size_t first_later_than(const Survey *survey, Time time) {
    size_t first = 0;
    for (size_t end = survey->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (survey->targets[middle].time <= time)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static Duration draw_up_to(uint64_t fraction, Duration most) {
    return most > 0 ? 1 + (Duration)share_of(fraction, (uint64_t)most) : 0;
}

// Every order of magnitude is equally likely.
static Duration draw_magnitude(uint64_t fraction, Duration most) {
    uint64_t orders = (uint64_t)(64 - __builtin_clzll((uint64_t)most));
    Duration least = (Duration)1 << share_of(fraction, orders);
    return least - 1 + draw_up_to(fraction * orders, LESSER(least, most - least + 1));
}

// A delay that ends in the middle of something else hits windows too narrow for chance.
static Duration draw_to_a_mark(const Aim *aim, uint64_t fraction, size_t target) {
    const Target *from = &aim->survey.targets[target];
    Duration most = from->traits.longest_delay;
    size_t end = first_later_than(&aim->survey, from->time + most);
    size_t mark = draw_target(aim, fraction, target, end);
    if (mark == end)
        return draw_up_to(fraction, most);
    uint64_t chance = rng_mix(fraction);
    Duration miss = draw_magnitude(chance, NEAR_MISS) * (chance % 3 == 0 ? -1 : 1);
    return CLAMP(aim->survey.targets[mark].time - from->time + miss, 1, most);
}

static uint64_t weight_of_sort(const Sort *sort, const SiteTraits *traits) {
    if ((traits->allowed >> sort->kind & 1) == 0)
        return 0;
    return traits->window ? sort->window_weight : sort->weight;
}

static const Sort *draw_sort(uint64_t fraction, const SiteTraits *traits) {
    uint64_t total = 0;
    for (size_t i = 0; i < COUNT_OF(sorts); i++)
        total += weight_of_sort(&sorts[i], traits);
    const Sort *sort = sorts;
    for (uint64_t drawn = share_of(fraction, total); drawn >= weight_of_sort(sort, traits); sort++)
        drawn -= weight_of_sort(sort, traits);
    return sort;
}

static void deviate_at(const Aim *aim, Draw draw, size_t target, Schedule *schedule) {
    const SiteTraits *traits = &aim->survey.targets[target].traits;
    const Sort *sort = draw_sort(draw.sort, traits);
    Duration most = sort->kind == DEVIATION_KILL ? traits->longest_down : traits->longest_delay;
    Deviation deviation = survey_address(&aim->survey, target);
    deviation.kind = sort->kind;
    if (sort->sizing == SIZE_EVEN)
        deviation.amount = draw_up_to(draw.size, most);
    else if (sort->sizing == SIZE_MAGNITUDE)
        deviation.amount = draw_magnitude(draw.size, most);
    else if (sort->sizing == SIZE_TO_A_MARK)
        deviation.amount = draw_to_a_mark(aim, draw.size, target);
    schedule_put(schedule, deviation);
}

void aim_add_deviation(const Aim *aim, Draw draw, Schedule *schedule) {
    size_t target = draw_target(aim, draw.target, 0, aim->survey.count);
    if (target < aim->survey.count)
        deviate_at(aim, draw, target, schedule);
}

// One window, or all of them. Of more than a schedule should hold, a random stretch moves.
void aim_move_windows(const Aim *aim, Rng *rng, Schedule *schedule) {
    if (aim->window_count == 0)
        return;
    size_t moved = rng_below(rng, 2) == 0 ? LESSER(aim->window_count, MAX_MOVED_WINDOWS) : 1;
    size_t first = rng_below(rng, aim->window_count);
    for (size_t i = 0; i < moved; i++)
        deviate_at(aim, draw_at_random(rng), aim->windows[(first + i) % aim->window_count],
                   schedule);
}
