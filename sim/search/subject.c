#include "sim/search/subject.h"

// The index of the first cause that is not below this one.
static size_t place_among(const Outcome *outcome, Cause cause) {
    size_t first = 0;
    for (size_t end = outcome->cause_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (outcome->causes[middle] < cause)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool outcome_shows(const Outcome *outcome, Cause cause) {
    size_t place = place_among(outcome, cause);
    return place < outcome->cause_count && outcome->causes[place] == cause;
}

void outcome_add(Outcome *outcome, GArray *causes, Cause cause) {
    if (outcome_shows(outcome, cause))
        return;
    g_array_set_size(causes, (guint)outcome->cause_count);
    g_array_insert_val(causes, (guint)place_among(outcome, cause), cause);
    outcome->causes = &g_array_index(causes, Cause, 0);
    outcome->cause_count++;
}

void schedule_copy(Schedule *to, const Schedule *from) {
    to->count = from->count;
    for (size_t i = 0; i < from->count; i++)
        to->deviations[i] = from->deviations[i];
}

void schedule_filter(Schedule *schedule, uint32_t kept) {
    size_t count = 0;
    for (size_t i = 0; i < schedule->count; i++)
        if ((kept >> i & 1) != 0)
            schedule->deviations[count++] = schedule->deviations[i];
    schedule->count = count;
}

uint32_t schedule_select(const Schedule *schedule, DeviationKind kind) {
    uint32_t selected = 0;
    for (size_t i = 0; i < schedule->count; i++)
        selected |= (uint32_t)(schedule->deviations[i].kind == kind) << i;
    return selected;
}

bool schedule_put(Schedule *schedule, Deviation deviation) {
    size_t place = 0;
    for (; place < schedule->count; place++) {
        const Deviation *old = &schedule->deviations[place];
        if (site_equal(old->site, deviation.site) && old->occurrence == deviation.occurrence)
            break;
    }
    if (place == SCHEDULE_CAPACITY)
        return false;
    schedule->deviations[place] = deviation;
    schedule->count = GREATER(schedule->count, place + 1);
    return true;
}

static bool is_fault(const Subject *subject, const Deviation *deviation) {
    if (deviation->kind == DEVIATION_INVENTED)
        return subject->inventor->is_fault(deviation);
    if (deviation->kind != DEVIATION_DELAY)
        return deviation->kind != DEVIATION_PICK;
    return deviation->amount > BENIGN_DELAY && !subject->traits(subject, deviation->site).window;
}

bool schedule_has_fault(const Subject *subject, const Schedule *schedule) {
    for (size_t i = 0; i < schedule->count; i++)
        if (is_fault(subject, &schedule->deviations[i]))
            return true;
    return false;
}

Mechanisms schedule_mechanisms(const Subject *subject, const Schedule *schedule) {
    Mechanisms set = {0};
    for (size_t i = 0; i < schedule->count; i++) {
        Mechanism mechanism = subject->mechanism(subject, &schedule->deviations[i]);
        uint32_t place = 0;
        while (place < set.count && set.items[place] < mechanism)
            place++;
        if (place < set.count && set.items[place] == mechanism)
            continue;
        memmove(&set.items[place + 1], &set.items[place], (set.count++ - place) * sizeof mechanism);
        set.items[place] = mechanism;
    }
    return set;
}

bool mechanisms_include(const Mechanisms *whole, const Mechanisms *part) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole->count && found < part->count; i++)
        found += whole->items[i] == part->items[found];
    return found == part->count;
}
