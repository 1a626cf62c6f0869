#include "sim/search/aim.h"

#include "tests/test.h"

static size_t part_of(uint64_t fraction, size_t parts) {
    return (size_t)((fraction >> 32) * parts >> 32);
}

// Chance would leave a twentieth of them out.
TEST(even_draws_meet_nearly_every_pair_of_target_and_sort) {
    enum { SORTS = 7, DRAWS_PER_PAIR = 3 };
    for (size_t targets = 50; targets < 2000; targets = targets * 3 / 2) {
        size_t pairs = targets * SORTS, met = 0;
        g_autofree bool *seen = g_new0(bool, pairs);
        for (uint64_t n = 0; n < pairs * DRAWS_PER_PAIR; n++) {
            Draw draw = draw_evenly(targets, n);
            bool *pair = &seen[part_of(draw.target, targets) * SORTS + part_of(draw.sort, SORTS)];
            met += !*pair;
            *pair = true;
        }
        CU_ASSERT(met * 100 > pairs * 93);
    }
}

enum { CHOICES = 50000, ONCE = 1, AGAIN_AND_AGAIN };

static void run(Subject *subject, const Attempt *attempt, Outcome *outcome) {
    for (uint32_t i = 0; i < CHOICES; i++) {
        ChoicePoint point = {
            {.actor = i == 0 ? ONCE : AGAIN_AND_AGAIN, .number = i}, MAY(PICK), i, 0};
        attempt->listener->offered(attempt->listener, &point, NULL);
    }
    *outcome = (Outcome){0};
}

static SiteTraits traits(const Subject *subject, Site site) {
    return (SiteTraits){.allowed = MAY(PICK), .interest = 1};
}

static uint64_t percent_in_first_half(const Aim *aim) {
    return aim->totals[CHOICES / 2] * 100 / aim->totals[CHOICES - 1];
}

TEST(thrift_favours_the_end_of_a_long_run_but_not_over_what_happens_once) {
    Subject subject = {.run = run, .traits = traits};
    Aim even = {0}, thrifty = {.is_thrifty = true};
    aim_prepare(&even, &subject, &(Schedule){0});
    aim_prepare(&thrifty, &subject, &(Schedule){0});
    CHECK_INT(percent_in_first_half(&even), 50);
    CHECK_INT(percent_in_first_half(&thrifty), 24); // ln(54096 / 29096) / ln(54096 / 4096)
    CHECK_INT((thrifty.totals[0] + 8) / 16, (even.totals[0] + 8) / 16);
    aim_clear(&even);
    aim_clear(&thrifty);
}
