#include <unistd.h>

#include "sim/search/shrink.h"
#include "sim/search/survey.h"
#include "tests/sim/search/toy.h"
#include "tests/test.h"

enum { COMMON = 1, RARE, PAIR };

static bool is(const Deviation *taken, DeviationKind kind) {
    return taken != NULL && taken->kind == kind;
}

static void mixed_rule(const Deviation *const *taken, Toy *toy) {
    for (size_t i = 50; i < 70; i++)
        if (toy_delay(taken[i]) > 100)
            toy_fail(toy, COMMON);
    if (is(taken[7], DEVIATION_FAIL_AFTER))
        toy_fail(toy, COMMON);
    if (toy_delay(taken[3]) > 40 * SECOND)
        toy_fail(toy, RARE);
    if (is(taken[20], DEVIATION_KILL) && toy_delay(taken[21]) > SECOND)
        toy_fail(toy, PAIR);
}

typedef struct {
    Coverage coverage;
    Tally *tally;
} Result;

static Result search(Toy *toy, SearchPlan plan) {
    Result result;
    Schedule fatal;
    result.tally = search_run(&toy->subject, &plan, &result.coverage, &fatal, NULL);
    CU_ASSERT_FATAL(result.tally != NULL);
    return result;
}

static const CauseTally *tally_of(const Result *result, Cause cause) {
    static const CauseTally none;
    for (size_t i = 0; i < tally_count(result->tally); i++)
        if (tally_at(result->tally, i)->cause == cause)
            return tally_at(result->tally, i);
    return &none;
}

// The kinds of deviation in each of the shrunk routes, as the digits of a number in base 256.
static uint64_t routes_to(Toy *toy, const Result *result, Cause cause) {
    g_autoptr(GArray) routes = routes_shrink(&toy->subject, tally_of(result, cause), 8);
    uint64_t all = 0;
    for (unsigned kinds = 1; kinds < 1U << DEVIATION_KINDS; kinds++) {
        for (guint i = 0; i < routes->len; i++) {
            const Mechanisms *mechanisms = &g_array_index(routes, Route, i).mechanisms;
            unsigned own = 0;
            for (uint32_t j = 0; j < mechanisms->count; j++)
                own |= 1U << mechanisms->items[j];
            all = own == kinds ? all << 8 | kinds : all;
        }
    }
    return all;
}

TEST(a_frequent_failure_hides_no_rare_one) {
    g_auto(Toy) toy = toy_new(80, mixed_rule);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Result result = search(&toy, (SearchPlan){.seed = seed, .runs = 20000});
        CHECK_INT(result.coverage.runs, 20000);
        CHECK_INT(result.coverage.end, SEARCH_FINISHED);
        CU_ASSERT(tally_of(&result, COMMON)->runs > 1000);
        CHECK_INT(routes_to(&toy, &result, COMMON), MAY(DELAY) << 8 | MAY(FAIL_AFTER));
        CHECK_INT(routes_to(&toy, &result, RARE), MAY(DELAY));
        CHECK_INT(routes_to(&toy, &result, PAIR), MAY(DELAY) | MAY(KILL));
        tally_free(result.tally);
    }
}

static void many_causes_rule(const Deviation *const *taken, Toy *toy) {
    for (Cause cause = 1000; cause > 900; cause--)
        toy_fail(toy, cause);
    if (taken[5] != NULL)
        toy_fail(toy, RARE);
}

TEST(a_run_may_show_any_number_of_causes) {
    g_auto(Toy) toy = toy_new(10, many_causes_rule);
    Result result = search(&toy, (SearchPlan){.runs = 300});
    CHECK_INT(tally_count(result.tally), 101);
    CHECK_INT(tally_of(&result, 950)->runs, 300);
    CU_ASSERT(tally_of(&result, RARE)->runs > 0);
    tally_free(result.tally);
}

TEST(a_survey_of_a_long_run_keeps_targets_from_all_of_it) {
    g_auto(Toy) toy = toy_new(TOY_MAX_SITES, mixed_rule);
    Survey survey = {.max_targets = 64};
    survey_take(&survey, &toy.subject, (Attempt){.schedule = &(Schedule){0}});
    CHECK_INT(survey.places, TOY_MAX_SITES);
    CU_ASSERT_FATAL(survey.count > 16 && survey.count <= 64);
    CU_ASSERT(survey.targets[0].site.number < 20);
    CU_ASSERT(survey.targets[survey.count - 1].site.number > TOY_MAX_SITES - 20);
    survey_clear(&survey);
}

TEST(the_result_does_not_depend_on_the_jobs) {
    g_auto(Toy) toy = toy_new(80, mixed_rule);
    Result one = search(&toy, (SearchPlan){.seed = 5, .runs = 5001, .jobs = 1});
    Result many = search(&toy, (SearchPlan){.seed = 5, .runs = 5001, .jobs = 5});
    CHECK_INT(many.coverage.violating_runs, one.coverage.violating_runs);
    CU_ASSERT_FATAL(tally_count(many.tally) == tally_count(one.tally));
    for (size_t i = 0; i < tally_count(one.tally); i++) {
        const CauseTally *a = tally_at(one.tally, i), *b = tally_at(many.tally, i);
        CHECK_INT(b->runs, a->runs);
        CHECK_INT(b->route_count, a->route_count);
        for (size_t j = 0; j < a->route_count; j++)
            CHECK_INT(b->routes[j].rank, a->routes[j].rank);
    }
    tally_free(one.tally);
    tally_free(many.tally);
}

TEST(shards_add_up_to_the_whole) {
    g_auto(Toy) toy = toy_new(80, mixed_rule);
    for (uint32_t depth = 0; depth <= 1; depth++) {
        SearchPlan plan = {.seed = 9, .runs = 3333, .depth = depth};
        Result whole = search(&toy, plan);
        uint64_t runs = 0, common = 0;
        for (plan.shards = 3, plan.shard = 1; plan.shard <= plan.shards; plan.shard++) {
            Result part = search(&toy, plan);
            CU_ASSERT(part.coverage.runs > whole.coverage.runs / 4);
            runs += part.coverage.runs;
            common += tally_of(&part, COMMON)->runs;
            tally_free(part.tally);
        }
        CHECK_INT(runs, whole.coverage.runs);
        CHECK_INT(common, tally_of(&whole, COMMON)->runs);
        tally_free(whole.tally);
    }
}

static void first_and_last_rule(const Deviation *const *taken, Toy *toy) {
    if (is(taken[0], DEVIATION_PICK) && is(taken[5], DEVIATION_FAIL_BEFORE))
        toy_fail(toy, PAIR);
}

TEST(an_exhaustive_search_runs_every_combination_once) {
    g_auto(Toy) toy = toy_new(6, first_and_last_rule);
    const uint64_t menu = 10; // five delays, two failures, two kills and a pick
    Result result = search(&toy, (SearchPlan){.depth = 2, .jobs = 2});
    CHECK_INT(result.coverage.runs, 1 + 6 * menu + 15 * menu * menu);
    CHECK_INT(result.coverage.violating_runs, 1);
    CHECK_INT(result.coverage.places, 6);
    CHECK_INT(result.coverage.depth, 2);
    tally_free(result.tally);
}

static bool go_on_briefly(SearchWatcher *watcher, uint64_t runs, uint64_t violating_runs) {
    return runs < 2000;
}

TEST(a_stopped_search_keeps_its_tally_and_claims_no_more_than_it_covered) {
    g_auto(Toy) toy = toy_new(80, mixed_rule);
    Result result =
        search(&toy, (SearchPlan){.depth = 4, .watcher = &(SearchWatcher){go_on_briefly}});
    CHECK_INT(result.coverage.end, SEARCH_INTERRUPTED);
    CU_ASSERT(result.coverage.depth == 1 || result.coverage.depth == 2);
    CU_ASSERT(tally_of(&result, RARE)->runs > 0);
    tally_free(result.tally);

    result = search(&toy, (SearchPlan){.time = 1});
    CHECK_INT(result.coverage.end, SEARCH_OUT_OF_TIME);
    CU_ASSERT(result.coverage.runs > 0);
    tally_free(result.tally);
}

static void narrow_window_rule(const Deviation *const *taken, Toy *toy) {
    if (toy_delay(taken[TOY_WINDOW]) > 47000 && toy_delay(taken[TOY_WINDOW]) <= 47010)
        toy_fail(toy, RARE);
}

// For about 1 seed in 25, the only hits also carry a needless deviation until they are shrunk.
TEST(a_window_is_aimed_at_other_events_and_is_no_fault) {
    int with_fault = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        g_auto(Toy) toy = toy_new(60, narrow_window_rule);
        toy.window = HOUR;
        Result result = search(&toy, (SearchPlan){.runs = 5000, .seed = seed});
        CU_ASSERT_FATAL(tally_of(&result, RARE)->runs > 0);
        Route route = tally_of(&result, RARE)->routes[0];
        with_fault += route.has_fault;
        schedule_shrink(&toy.subject, &route.schedule, RARE);
        CU_ASSERT_FALSE(route_of(&toy.subject, &route.schedule).has_fault);
        CHECK_INT(route.schedule.deviations[0].amount, 47010);
        tally_free(result.tally);
    }
    CU_ASSERT(with_fault <= 1);
}

static void anything_but_a_pick_rule(const Deviation *const *taken, Toy *toy) {
    size_t count = 0;
    for (size_t i = 0; i < TOY_MAX_SITES; i++) {
        count += taken[i] != NULL;
        if (count > 2 || (taken[i] != NULL && taken[i]->kind != DEVIATION_PICK))
            toy_fail(toy, COMMON);
    }
}

TEST(a_search_stays_within_its_bounds) {
    g_auto(Toy) toy = toy_new(30, anything_but_a_pick_rule);
    toy.allowed = MAY(PICK);
    toy.subject.max_deviations = 2;
    Result result = search(&toy, (SearchPlan){.runs = 3000});
    CHECK_INT(result.coverage.violating_runs, 0);
    tally_free(result.tally);
}

static void deadly_rule(const Deviation *const *taken, Toy *toy) {
    if (is(taken[2], DEVIATION_PICK))
        _exit(1);
}

TEST(a_process_that_dies_leaves_its_schedule) {
    g_auto(Toy) toy = toy_new(4, deadly_rule);
    Coverage coverage;
    Schedule fatal;
    g_autoptr(GError) error = NULL;
    CU_ASSERT_PTR_NULL_FATAL(
        search_run(&toy.subject, &(SearchPlan){.depth = 1}, &coverage, &fatal, &error));
    CHECK_CONTAINS(error->message, "died");
    CHECK_INT(fatal.count, 1);
    CHECK_INT(fatal.deviations[0].site.number, 2);
}

TEST(shrinking_leaves_the_fewest_and_smallest_deviations) {
    g_auto(Toy) toy = toy_new(80, mixed_rule);
    Rng rng = {1};
    for (int i = 0; i < 50; i++) {
        Schedule schedule = {0};
        for (int noise = 0; noise < 6; noise++)
            schedule_put(&schedule, toy_deviation((uint32_t)rng_below(&rng, 80), DEVIATION_DELAY,
                                                  1 + (Duration)rng_below(&rng, MINUTE)));
        schedule_put(&schedule,
                     toy_deviation(20, DEVIATION_KILL, 1 + (Duration)rng_below(&rng, MINUTE)));
        schedule_put(&schedule,
                     toy_deviation(21, DEVIATION_DELAY, 2001 + (Duration)rng_below(&rng, 9999)));
        schedule_shrink(&toy.subject, &schedule, PAIR);
        CU_ASSERT(schedule_reproduces(&toy.subject, &schedule, PAIR));
        CHECK_INT(schedule.count, 2);
        CHECK_INT(schedule.deviations[0].amount + schedule.deviations[1].amount, 2 * SECOND);
    }
}
