#include "sim/choice.h"

static uint32_t every_deviation(const Schedule *schedule) {
    return schedule != NULL ? (uint32_t)(((uint64_t)1 << schedule->count) - 1) : 0;
}

static void update_wanted(Choices *choices) {
    choices->wanted = choices->listener != NULL ? UINT64_MAX : 0;
    for (uint32_t rest = choices->pending; rest != 0; rest &= rest - 1)
        choices->wanted |= site_bit(choices->schedule->deviations[__builtin_ctz(rest)].site);
}

void choices_reset(Choices *choices, const Schedule *schedule, ChoiceListener *listener) {
    *choices =
        (Choices){.schedule = schedule, .listener = listener, .pending = every_deviation(schedule)};
    update_wanted(choices);
}

size_t schedule_find(const Schedule *schedule, const Deviation *deviation) {
    size_t i = 0;
    for (; i < schedule->count; i++) {
        const Deviation *own = &schedule->deviations[i];
        if (site_equal(own->site, deviation->site) && own->occurrence == deviation->occurrence &&
            own->kind == deviation->kind && own->amount == deviation->amount)
            break;
    }
    return i;
}

void choices_switch(Choices *choices, const Schedule *schedule, ChoiceListener *listener,
                    const uint32_t *visits) {
    uint32_t pending = 0, hit = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        choices->visits[i] = visits[i];
        if (visits[i] < schedule->deviations[i].occurrence) {
            pending |= 1U << i;
            continue;
        }
        size_t before = schedule_find(choices->schedule, &schedule->deviations[i]);
        assert(before < choices->schedule->count);
        hit |= (choices->hit >> before & 1) << i;
    }
    choices->schedule = schedule;
    choices->listener = listener;
    choices->pending = pending;
    choices->hit = hit;
    update_wanted(choices);
}

OUT_OF_LINE const Deviation *choices_offer(Choices *choices, const ChoicePoint *point) {
    const Deviation *taken = NULL;
    for (uint32_t rest = choices->pending; rest != 0; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        const Deviation *deviation = &choices->schedule->deviations[i];
        if (!site_equal(deviation->site, point->site) ||
            ++choices->visits[i] < deviation->occurrence)
            continue;
        choices->pending &= ~(1U << i);
        update_wanted(choices);
        if (taken == NULL && (point->possible & (1U << deviation->kind)) != 0) {
            choices->hit |= 1U << i;
            taken = deviation;
        }
    }
    ChoiceListener *listener = choices->listener;
    if (listener == NULL)
        return taken;
    static const Deviation other_way = {.kind = DEVIATION_PICK};
    if (taken == NULL && listener->breaks_tie != NULL && (point->possible & MAY(PICK)) != 0 &&
        listener->breaks_tie(listener, point))
        taken = &other_way;
    listener->offered(listener, point, taken);
    return taken;
}

bool choices_all_hit(const Choices *choices) {
    return choices->hit == every_deviation(choices->schedule);
}
