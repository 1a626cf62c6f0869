#include "sim/search/exhaustive.h"

const Duration menu_delays[4] = {BENIGN_DELAY, 200 * MILLISECOND, 2 * SECOND, 20 * SECOND};

typedef struct {
    size_t count;
    Deviation items[MENU_WINDOW_PARTS + COUNT_OF(menu_delays) + DEVIATION_KINDS];
} Menu;

static void offer(Menu *menu, Deviation deviation, Duration amount) {
    const Deviation *last = menu->count > 0 ? &menu->items[menu->count - 1] : NULL;
    deviation.amount = amount;
    if ((deviation.kind != DEVIATION_DELAY || amount > 0) &&
        (last == NULL || last->kind != deviation.kind || last->amount != amount))
        menu->items[menu->count++] = deviation;
}

static void offer_delays(Menu *menu, Deviation deviation, const SiteTraits *traits) {
    if (traits->window)
        for (Duration part = 1; part < MENU_WINDOW_PARTS; part++)
            offer(menu, deviation, traits->longest_delay * part / MENU_WINDOW_PARTS);
    else
        for (size_t i = 0; i < COUNT_OF(menu_delays); i++)
            offer(menu, deviation, LESSER(menu_delays[i], traits->longest_delay));
    offer(menu, deviation, traits->longest_delay);
}

static Menu menu_at(const Survey *survey, size_t target) {
    const SiteTraits *traits = &survey->targets[target].traits;
    Deviation deviation = survey_address(survey, target);
    Menu menu = {0};
    for (deviation.kind = 0; deviation.kind < DEVIATION_KINDS; deviation.kind++) {
        if ((traits->allowed >> deviation.kind & 1) == 0)
            continue;
        if (deviation.kind == DEVIATION_DELAY)
            offer_delays(&menu, deviation, traits);
        else
            offer(&menu, deviation, 0);
        if (deviation.kind == DEVIATION_KILL)
            offer(&menu, deviation, traits->longest_down);
    }
    return menu;
}

static bool is_whole(Batch *batch, const Survey *survey) {
    if (survey->halvings > 0)
        g_set_error(batch->error, SEARCH_ERROR, SEARCH_ERROR_TOO_LARGE,
                    "a run has more than %d places to deviate, which is too many to try them all; "
                    "shorten it, or search at random",
                    MAX_TARGETS);
    return survey->halvings == 0;
}

// Runs all the schedules that add a deviation at the target, and then exactly `more` later ones.
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_SEARCH_DEPTH deep
static bool descend(Batch *batch, const Survey *survey, size_t target, uint64_t more) {
    Menu menu = menu_at(survey, target);
    Survey next = {0};
    bool going = true;
    for (size_t i = 0; going && i < menu.count; i++) {
        Schedule schedule;
        Outcome outcome;
        schedule_copy(&schedule, &survey->schedule);
        schedule_put(&schedule, menu.items[i]);
        if (more == 0) {
            going = batch_try(batch, &schedule, NULL, &outcome);
            continue;
        }
        survey_take(&next, batch->subject, (Attempt){.schedule = &schedule, .will_branch = true});
        going = is_whole(batch, &next);
        for (size_t later = target + 1; going && later < next.count; later++)
            going = descend(batch, &next, later, more - 1);
    }
    survey_clear(&next);
    return going;
}

bool exhaustive_batch_run(Batch *batch) {
    const Survey *plain = &batch->plain->survey;
    Outcome outcome;
    if (!is_whole(batch, plain) ||
        (batch->number == 0 && !batch_try(batch, &plain->schedule, NULL, &outcome)))
        return false;
    return plain->count == 0 ||
           descend(batch, plain, batch->number % plain->count, batch->number / plain->count);
}
