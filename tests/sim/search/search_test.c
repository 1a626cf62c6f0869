#include <unistd.h>

#include "sim/search/shrink.h"
#include "tests/sim/search/toy.h"
#include "tests/test.h"

enum { COMMON = 1, RARE, PAIR };

static bool is(const Deviation *taken, DeviationKind kind) {
    return taken != NULL && taken->kind == kind;
}

static void mixed_rule(const Deviation *const *taken, Outcome *outcome) {
    for (size_t i = 50; i < 70; i++)
        if (toy_delay(taken[i]) > 100)
            outcome_add(outcome, COMMON);
    if (is(taken[7], DEVIATION_FAIL_AFTER))
        outcome_add(outcome, COMMON);
    if (toy_delay(taken[3]) > 40 * SECOND)
        outcome_add(outcome, RARE);
    if (is(taken[20], DEVIATION_KILL) && toy_delay(taken[21]) > SECOND)
        outcome_add(outcome, PAIR);
}

static SearchResult search(Toy *toy, SearchPlan plan) {
    SearchResult result;
    Schedule fatal;
    CU_ASSERT_FATAL(search_run(&toy->subject, &plan, &result, &fatal, NULL));
    return result;
}

static uint64_t runs_of(const SearchResult *result, Symptom symptom, DeviationKinds kinds) {
    uint64_t runs = 0;
    for (guint i = 0; i < result->sightings->len; i++) {
        const Sighting *sighting = &g_array_index(result->sightings, Sighting, i);
        unsigned lacking = kinds;
        for (uint32_t j = 0; j < sighting->mechanisms.count; j++)
            lacking &= ~(1U << sighting->mechanisms.items[j]);
        if (sighting->symptom == symptom && lacking == 0)
            runs += sighting->runs;
    }
    return runs;
}

TEST(a_frequent_failure_hides_no_rare_one) {
    Toy toy = toy_new(80, mixed_rule);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        SearchResult result = search(&toy, (SearchPlan){.seed = seed, .runs = 20000});
        CHECK_INT(result.runs, 20000);
        CHECK_INT(result.end, SEARCH_FINISHED);
        CU_ASSERT(runs_of(&result, COMMON, MAY(DELAY)) > 1000);
        CU_ASSERT(runs_of(&result, COMMON, MAY(FAIL_AFTER)) > 0);
        CU_ASSERT(runs_of(&result, RARE, 0) > 0);
        CU_ASSERT(runs_of(&result, PAIR, 0) > 0);
        CHECK_INT(result.sightings->len, 4);
        g_array_unref(result.sightings);
    }
}

static void two_causes_rule(const Deviation *const *taken, Outcome *outcome) {
    if (toy_delay(taken[5]) > 0 || (is(taken[20], DEVIATION_KILL) && toy_delay(taken[21]) > 0))
        outcome_add(outcome, COMMON);
}

TEST(a_pair_is_kept_apart_from_a_single_deviation_with_its_symptom) {
    Toy toy = toy_new(40, two_causes_rule);
    SearchResult result = search(&toy, (SearchPlan){.runs = 20000});
    uint64_t pairs = runs_of(&result, COMMON, MAY(DELAY) | MAY(KILL));
    CU_ASSERT(pairs > 0 && pairs < runs_of(&result, COMMON, 0) / 2);
    g_array_unref(result.sightings);
}

TEST(the_result_does_not_depend_on_the_jobs) {
    Toy toy = toy_new(80, mixed_rule);
    SearchResult one = search(&toy, (SearchPlan){.seed = 5, .runs = 5001, .jobs = 1});
    SearchResult many = search(&toy, (SearchPlan){.seed = 5, .runs = 5001, .jobs = 5});
    CHECK_INT(many.violating_runs, one.violating_runs);
    CU_ASSERT_FATAL(many.sightings->len == one.sightings->len);
    for (guint i = 0; i < one.sightings->len; i++) {
        const Sighting *a = &g_array_index(one.sightings, Sighting, i);
        const Sighting *b = &g_array_index(many.sightings, Sighting, i);
        CHECK_INT(b->runs, a->runs);
        CHECK_INT(b->rank, a->rank);
        CHECK_INT(b->example.deviations[0].amount, a->example.deviations[0].amount);
    }
    g_array_unref(one.sightings);
    g_array_unref(many.sightings);
}

TEST(shards_add_up_to_the_whole) {
    Toy toy = toy_new(80, mixed_rule);
    for (uint32_t depth = 0; depth <= 1; depth++) {
        SearchPlan plan = {.seed = 9, .runs = 3333, .depth = depth};
        SearchResult whole = search(&toy, plan);
        uint64_t runs = 0, common = 0;
        for (plan.shards = 3, plan.shard = 1; plan.shard <= plan.shards; plan.shard++) {
            SearchResult part = search(&toy, plan);
            CU_ASSERT(part.runs > whole.runs / 4);
            runs += part.runs;
            common += runs_of(&part, COMMON, 0);
            g_array_unref(part.sightings);
        }
        CHECK_INT(runs, whole.runs);
        CHECK_INT(common, runs_of(&whole, COMMON, 0));
        g_array_unref(whole.sightings);
    }
}

static void first_and_last_rule(const Deviation *const *taken, Outcome *outcome) {
    if (is(taken[0], DEVIATION_PICK) && is(taken[5], DEVIATION_FAIL_BEFORE))
        outcome_add(outcome, PAIR);
}

TEST(an_exhaustive_search_runs_every_combination_once) {
    Toy toy = toy_new(6, first_and_last_rule);
    const uint64_t menu = 10; // five delays, two failures, two kills and a pick
    SearchResult result = search(&toy, (SearchPlan){.depth = 2, .jobs = 2});
    CHECK_INT(result.runs, 1 + 6 * menu + 15 * menu * menu);
    CHECK_INT(result.violating_runs, 1);
    CHECK_INT(result.targets, 6);
    CHECK_INT(result.depth_covered, 2);
    g_array_unref(result.sightings);
}

static bool go_on_briefly(SearchWatcher *watcher, uint64_t runs, uint64_t violating_runs) {
    return runs < 2000;
}

TEST(a_stopped_search_keeps_its_sightings_and_claims_no_more_than_it_covered) {
    Toy toy = toy_new(80, mixed_rule);
    SearchResult result =
        search(&toy, (SearchPlan){.depth = 4, .watcher = &(SearchWatcher){go_on_briefly}});
    CHECK_INT(result.end, SEARCH_INTERRUPTED);
    CU_ASSERT(result.depth_covered == 1 || result.depth_covered == 2);
    CU_ASSERT(runs_of(&result, RARE, 0) > 0);
    g_array_unref(result.sightings);

    result = search(&toy, (SearchPlan){.time = 1});
    CHECK_INT(result.end, SEARCH_OUT_OF_TIME);
    CU_ASSERT(result.runs > 0);
    g_array_unref(result.sightings);
}

static void narrow_window_rule(const Deviation *const *taken, Outcome *outcome) {
    if (toy_delay(taken[TOY_WINDOW]) > 47000 && toy_delay(taken[TOY_WINDOW]) <= 47010)
        outcome_add(outcome, RARE);
}

TEST(a_window_is_aimed_at_other_events_and_is_no_fault) {
    Toy toy = toy_new(60, narrow_window_rule);
    toy.window = HOUR;
    SearchResult result = search(&toy, (SearchPlan){.runs = 5000});
    CU_ASSERT_FATAL(result.sightings->len > 0);
    Sighting *sighting = &g_array_index(result.sightings, Sighting, 0);
    CU_ASSERT_FALSE(sighting->has_fault);
    schedule_shrink(&toy.subject, &sighting->example, RARE);
    CHECK_INT(sighting->example.deviations[0].amount, 47010);
    g_array_unref(result.sightings);
}

static void anything_but_a_pick_rule(const Deviation *const *taken, Outcome *outcome) {
    size_t count = 0;
    for (size_t i = 0; i < TOY_MAX_SITES; i++) {
        count += taken[i] != NULL;
        if (count > 2 || (taken[i] != NULL && taken[i]->kind != DEVIATION_PICK))
            outcome_add(outcome, COMMON);
    }
}

TEST(a_search_stays_within_its_bounds) {
    Toy toy = toy_new(30, anything_but_a_pick_rule);
    toy.allowed = MAY(PICK);
    toy.subject.max_deviations = 2;
    SearchResult result = search(&toy, (SearchPlan){.runs = 3000});
    CHECK_INT(result.violating_runs, 0);
    g_array_unref(result.sightings);
}

static void deadly_rule(const Deviation *const *taken, Outcome *outcome) {
    if (is(taken[2], DEVIATION_PICK))
        _exit(1);
}

TEST(a_process_that_dies_leaves_its_schedule) {
    Toy toy = toy_new(4, deadly_rule);
    SearchResult result;
    Schedule fatal;
    g_autoptr(GError) error = NULL;
    CU_ASSERT_FALSE_FATAL(
        search_run(&toy.subject, &(SearchPlan){.depth = 1}, &result, &fatal, &error));
    CHECK_CONTAINS(error->message, "died");
    CHECK_INT(fatal.count, 1);
    CHECK_INT(fatal.deviations[0].site.number, 2);
}

TEST(shrinking_leaves_the_fewest_and_smallest_deviations) {
    Toy toy = toy_new(80, mixed_rule);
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
