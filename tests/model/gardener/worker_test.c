// The worker controller's writes.
#include "tests/lang/story.h"
#include "tests/test.h"

static RunRecord *run_with(const char *pools, const char *steps) {
    g_autofree char *text =
        g_strdup_printf("{duration: 40m, checks: off, pools: [%s], steps: [%s]}", pools, steps);
    return story_run(text);
}

TEST(a_reconcile_brings_replicas_within_the_limits_and_otherwise_leaves_them) {
    static const struct {
        const char *limits, *replicas;
    } rows[] = {{"min: 4", "4"}, {"max: 2", "2"}, {"min: 2, max: 4", "3"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autofree char *step =
            g_strdup_printf("{at: 1m, configure: {pool: a, %s}}", rows[i].limits);
        g_autoptr(RunRecord) run = run_with("{name: a, replicas: 3, min: 1, max: 5}", step);
        CHECK_TEXT(story_final(run, "pool", "a", "replicas"), rows[i].replicas);
    }
}

TEST(waking_gives_the_minimum_and_a_pool_without_limits_its_size) {
    g_autoptr(RunRecord) run =
        run_with("{name: a, replicas: 3, min: 1, max: 5}, {name: b, replicas: 2}",
                 "{at: 1m, hibernate: true}, {at: 10m, wake: true}");
    CHECK_INT(story_when(run, "machine", "b-1", "exists", "false") / MINUTE, 2);
    CHECK_TEXT(story_final(run, "pool", "a", "ready"), "1");
    CHECK_TEXT(story_final(run, "pool", "b", "ready"), "2");
}

TEST(hibernation_overrules_the_watchdog_which_is_back_after_waking) {
    g_autoptr(RunRecord) run =
        run_with("{name: a, replicas: 2}", "{at: 1m, fail-node: 'a-*'}, {at: 5m, hibernate: true}, "
                                           "{at: 10m, wake: true}, {at: 20m, fail-node: 'a-*'}");
    CU_ASSERT(story_when(run, "machine", "a-1", "exists", "false") < 10 * MINUTE);
    CHECK_TEXT(story_final(run, "machine", "a-3", "exists"), "true");
    CHECK_TEXT(story_final(run, "machine", "a-4", "exists"), "true");
}

TEST(a_change_outlasts_a_restart_and_a_waking_may_overtake_a_hibernation) {
    g_autoptr(RunRecord) run =
        run_with("{name: a, replicas: 2}", "{at: 50s, restart: {process: worker-controller, down: "
                                           "1m}}, {at: 1m, hibernate: true}, {at: 2m, wake: true}");
    CHECK_INT(story_when(run, "machine", "a-1", "deleting", "true") / SECOND, 110);
    CHECK_TEXT(story_final(run, "pool", "a", "ready"), "2");
}

TEST(mcm_is_restarted_if_it_makes_no_set_in_five_minutes) {
    g_autoptr(RunRecord) run = run_with(
        "{name: a, replicas: 1}", "{at: 50s, lag: {process: mcm, kind: pool, by: 1h, for: 20s}}, "
                                  "{at: 1m, rollout: a}, {at: 1m, reconcile-shoot: true}");
    CHECK_INT(story_when(run, "machineset", "a-r2", "exists", "true") / MINUTE, 6);
}

TEST(an_emptied_set_is_deleted_only_under_gardener) {
    g_autoptr(RunRecord) run = run_with("{name: a, replicas: 1}", "{at: 1m, rollout: a}");
    CHECK_TEXT(story_final(run, "machineset", "a-r1", "exists"), "false");
    g_autoptr(RunRecord) binary = story_run("{duration: 20m, defaults: binary, pools: [{name: a, "
                                            "replicas: 1}], steps: [{at: 1m, rollout: a}]}");
    CHECK_TEXT(story_final(binary, "machineset", "a-r1", "exists"), "true");
}

TEST(a_removed_pool_stays_while_another_is_not_healthy) {
    g_autoptr(RunRecord) run = run_with("{name: a, replicas: 1}, {name: b, replicas: 1}",
                                        "{at: 30s, pause-rollout: a}, {at: 1m, remove-pool: b}, "
                                        "{at: 20m, resume-rollout: a}, {at: 21m, rollout: a}");
    CU_ASSERT(story_when(run, "machine", "b-1", "deleting", "true") >= 20 * MINUTE);
    CHECK_INT(story_requests(run, "provider", "discover", NULL, NULL), 0); // MCM was not stuck
}

TEST(without_gardener_only_new_bounds_restart_the_autoscaler) {
    for (int bounds = false; bounds <= true; bounds++) {
        g_autofree char *text = g_strdup_printf("{duration: 5m, defaults: binary, autoscaler: {}, "
                                                "pools: [{name: a, replicas: 1, min: 1, max: 2}], "
                                                "steps: [{at: 1m, configure: {pool: a, %s: 3}}]}",
                                                bounds ? "max" : "priority");
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_INT(story_requests(run, "autoscaler", "list", NULL, "OK") > 0, bounds);
    }
}
