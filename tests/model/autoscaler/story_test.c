// What scenarios can do to the loop.
#include <glib.h>

#include "tests/lang/story.h"
#include "tests/test.h"

// Left alone, the autoscaler taints worker-2 in its pass at 1m10s.
static RunRecord *spare_node_story(const char *more) {
    g_autofree char *text =
        g_strconcat("{duration: 20m, autoscaler: {flags: {scale-down-unneeded-time: 1m}},"
                    " pools: [{name: worker, replicas: 2, min: 1, max: 3, capacity: {cpu: 4}}],"
                    " workloads: [{name: web, replicas: 1, requests: {cpu: 3}}], ",
                    more, "}", NULL);
    return story_run(text);
}

static int64_t seconds_to_scale_down(const char *more) {
    g_autoptr(RunRecord) run = spare_node_story(more);
    Time when = story_when(run, "pool", "worker", "replicas", "1");
    return when < 0 ? -1 : when / SECOND;
}

TEST(a_pause_postpones_the_pass_that_was_due) {
    CHECK_INT(seconds_to_scale_down("steps: []"), 75);
    CHECK_INT(seconds_to_scale_down("steps: [{at: 1m, pause: {controller: autoscaler, for: 1m}}]"),
              125);
}

TEST(a_restart_forgets_the_timers) {
    CHECK_INT(seconds_to_scale_down("steps: [{at: 1m, restart: {process: autoscaler}}]"), 136);
}

TEST(nothing_happens_while_mcm_is_down) {
    CHECK_INT(seconds_to_scale_down("steps: [{at: 1m, restart: {process: mcm, down: 295s}}]"), 365);
}

TEST(a_lagging_cache_hides_the_pod_that_would_save_a_node) {
    const char *pod = "{at: 61s, scale-workload: {name: web, replicas: 2}}";
    g_autofree char *seen = g_strdup_printf("steps: [%s]", pod);
    g_autofree char *hidden = g_strdup_printf(
        "steps: [{at: 1m, lag: {process: autoscaler, kind: pod, by: 1m, for: 1m}}, %s]", pod);
    CHECK_INT(seconds_to_scale_down(seen), -1);
    CHECK_INT(seconds_to_scale_down(hidden), 75);
}

// When a pool grows for one of two pods that are pending from 23 s.
static Time scale_up_time(const char *policy, const char *pool) {
    const char *text = "{duration: 2m, checks: off, autoscaler: true, world: {preset: bare},"
                       " pools: [{name: a, replicas: 0, max: 1, priority: 1, capacity: {cpu: 4}},"
                       "         {name: b, replicas: 0, max: 1, capacity: {cpu: 4}}],"
                       " workloads: [{name: web, replicas: 0, requests: {cpu: 3}}],"
                       " steps: [{at: 23s, scale-workload: {name: web, replicas: 2}}]}";
    g_autoptr(RunRecord) run = story_run_with(text, policy);
    return story_when(run, "pool", pool, "replicas", "1");
}

// The pass that a new pod brings about finds it too new, and so only moves the scans.
TEST(frequent_loops_follow_a_new_pod_and_a_scale_up) {
    CHECK_INT(scale_up_time("autoscaler=gen3", "a"), 30010);
    CHECK_INT(scale_up_time("autoscaler=gen3", "b"), 40020);
    CHECK_INT(scale_up_time("autoscaler=gen4", "a"), 33020);
    CHECK_INT(scale_up_time("autoscaler=gen4", "b"), 33050);
}

TEST(without_an_unneeded_time_gen4_takes_a_node_in_its_first_pass) {
    const char *text = "{duration: 2m, autoscaler: {flags: {scale-down-unneeded-time: 0s}},"
                       " pools: [{name: worker, replicas: 1, max: 1}]}";
    for (int64_t gen4 = 0; gen4 <= 1; gen4++) {
        g_autoptr(RunRecord) run =
            story_run_with(text, gen4 ? "autoscaler=gen4" : "autoscaler=gen3");
        CHECK_INT(story_when(run, "node", "worker-1", "unschedulable", "true") / SECOND,
                  gen4 ? 10 : 20);
    }
}

// The new set of `other` is hidden for ten minutes, and its node joins at about two.
TEST(a_node_of_an_unknown_set_stops_scale_ups_and_before_gen4_everything) {
    const char *text =
        "{duration: 15m, checks: off, world: {preset: bare},"
        " autoscaler: {flags: {scale-down-unneeded-time: 4m}},"
        " pools: [{name: idle, replicas: 1, max: 1}, {name: other, replicas: 1}, {name: big, "
        "replicas: 0, max: 1}],"
        " workloads: [{name: web, replicas: 0, pool: big}],"
        " steps: [{at: 30s, lag: {process: autoscaler, kind: machineset, by: 10m, for: 10s}},"
        "         {at: 35s, rollout: other}, {at: 3m, scale-workload: {name: web, replicas: 1}}]}";
    g_autoptr(RunRecord) older = story_run_with(text, "autoscaler=gen3");
    g_autoptr(RunRecord) newer = story_run_with(text, "autoscaler=gen4");
    CHECK_INT(story_when(older, "pool", "big", "replicas", "1") / MINUTE, 10);
    CHECK_INT(story_when(newer, "pool", "big", "replicas", "1") / MINUTE, 10);
    CHECK_INT(story_when(older, "pool", "idle", "replicas", "0"), -1);
    CHECK_INT(story_when(newer, "pool", "idle", "replicas", "0") / MINUTE, 4);
}

// Left alone, worker-1 is too busy to go and worker-2 is empty. The spare pool has room for the
// pod.
TEST(a_rule_overrides_who_is_a_candidate) {
    for (int yes = 0; yes <= 1; yes++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 5m, checks: off, autoscaler: {flags: {scale-down-unneeded-time: 1m}},"
            " policy: {rules: [{name: r, decide: autoscaler.candidate, then: %s}]},"
            " pools: [{name: worker, replicas: 2, max: 2, capacity: {cpu: 4}}, {name: spare, "
            "replicas: 1}],"
            " workloads: [{name: web, replicas: 1, placement: {worker-1: 1}, requests: {cpu: 3}}]}",
            yes ? "yes" : "no");
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_TEXT(story_final(run, "pool", "worker", "replicas"), yes ? "0" : "2");
    }
}

TEST(the_scale_down_step_can_take_a_pools_last_machine_in_any_generation) {
    static const char *const policies[] = {"autoscaler=gen1", "autoscaler=gen4"};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        g_autoptr(RunRecord) run = story_run_with("{duration: 1m, pools: [{name: a, replicas: 1}], "
                                                  "steps: [{at: 5s, scale-down: {nodes: [a-1]}}]}",
                                                  policies[i]);
        CHECK_INT(story_when(run, "pool", "a", "replicas", "0"), 5 * SECOND);
    }
}

TEST(gardener_raises_the_unready_limit_only_for_auto_preservation) {
    for (int most = 0; most <= 1; most++) {
        g_autofree char *text =
            g_strdup_printf("{duration: 1m, autoscaler: true, pools: [{name: a, replicas: 2, "
                            "autoPreserveFailedMachineMax: %d}]}",
                            most);
        g_autoptr(Scenario) scenario = scenario_parse(text, "story.yaml", NULL, NULL);
        CHECK_INT(scenario->cases->policy.flags[FLAG_MAX_TOTAL_UNREADY_PERCENTAGE],
                  most ? 100 : 45);
    }
}

TEST(a_pod_may_move_to_a_node_that_has_been_labelled_for_it) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 1h, autoscaler: true,"
        " pools: [{name: a, replicas: 1, max: 1, capacity: {cpu: 4}, labels: {disk: ssd}},"
        "         {name: b, replicas: 1, capacity: {cpu: 4}}],"
        " workloads: [{name: web, replicas: 1, requests: {cpu: 1}, nodeSelector: {disk: ssd}}],"
        " steps: [{at: 1m, label: {node: b-1, disk: ssd}}]}");
    CU_ASSERT(story_when(run, "pool", "a", "replicas", "0") > MINUTE);
    CHECK_INT(run->violations->len, 0);
}
