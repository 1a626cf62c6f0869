#include "sim/search/subject.h"

bool outcome_shows(const Outcome *outcome, Symptom symptom) {
    for (size_t i = 0; i < outcome->symptom_count; i++)
        if (outcome->symptoms[i] == symptom)
            return true;
    return false;
}

void outcome_add(Outcome *outcome, Symptom symptom) {
    if (outcome->symptom_count < MAX_SYMPTOMS && !outcome_shows(outcome, symptom))
        outcome->symptoms[outcome->symptom_count++] = symptom;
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

void schedule_put(Schedule *schedule, Deviation deviation) {
    for (size_t i = 0; i < schedule->count; i++) {
        Deviation *old = &schedule->deviations[i];
        if (site_equal(old->site, deviation.site) && old->occurrence == deviation.occurrence) {
            *old = deviation;
            return;
        }
    }
    if (schedule->count < SCHEDULE_CAPACITY)
        schedule->deviations[schedule->count++] = deviation;
}

static bool is_fault(const Subject *subject, const Deviation *deviation) {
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
