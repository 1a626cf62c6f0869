// dependency-watchdog's prober: when it stops the controllers, and when it lets them go.
#include "tests/lang/story.h"
#include "tests/test.h"

static RunRecord *run_with(int nodes, const char *steps) {
    g_autofree char *text = g_strdup_printf(
        "{duration: 30m, checks: off, pools: [{name: worker, replicas: %d}], steps: [%s]}", nodes,
        steps);
    return story_run(text);
}

// FOREVER if it never happens.
static Time when_process(const RunRecord *run, const char *process, const char *verb) {
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
        if (event->type == EVENT_PROCESS && g_str_equal(event->actor, process) &&
            g_str_equal(event->verb, verb))
            return event->time;
    }
    return FOREVER;
}

static bool stops_mcm(int nodes, const char *steps) {
    g_autoptr(RunRecord) run = run_with(nodes, steps);
    return when_process(run, "mcm", "down") < 5 * MINUTE;
}

#define TWO_FAIL "{at: 1m, fail-node: [worker-1, worker-2]}"

TEST(three_fifths_of_at_least_two_leases_must_expire) {
    CU_ASSERT_TRUE(stops_mcm(2, TWO_FAIL));
    CU_ASSERT_TRUE(stops_mcm(3, TWO_FAIL));
    CU_ASSERT_FALSE(stops_mcm(4, TWO_FAIL));
    CU_ASSERT_TRUE(stops_mcm(5, TWO_FAIL ", {at: 2m, fail-node: worker-3}"));
    CU_ASSERT_FALSE(stops_mcm(1, "{at: 1m, fail-node: worker-1}"));
}

TEST(a_node_that_is_unhealthy_or_leaving_counts_on_neither_side) {
    CU_ASSERT_FALSE(stops_mcm(
        3, TWO_FAIL
        ", {at: 1s, set-condition: {node: worker-1, type: DiskPressure, status: 'True'}}"));
    CU_ASSERT_TRUE(stops_mcm(
        4, TWO_FAIL
        ", {at: 1s, set-condition: {node: worker-4, type: DiskPressure, status: 'True'}}"));
    CU_ASSERT_TRUE(stops_mcm(4, TWO_FAIL ", {at: 3m, delete-machine: worker-4}"));
}

TEST(wherever_the_silence_falls_mcm_stops_within_a_cycle_and_returns_after_the_delay) {
    for (int start = 60; start < 60 + 63; start += 9) {
        g_autofree char *steps =
            g_strdup_printf("{at: %ds, fail-node: 'worker-*'}, {at: %ds, recover-node: 'worker-*'}",
                            start, 900 + start);
        g_autoptr(RunRecord) run = run_with(3, steps);
        Duration stop = when_process(run, "provider", "down") - start * SECOND;
        CU_ASSERT(20 * SECOND <= stop && stop <= 96 * SECOND);
        Duration back = when_process(run, "provider", "up") - (900 + start) * SECOND;
        CU_ASSERT(50 * SECOND <= back && back <= 92 * SECOND);
        CHECK_TEXT(story_final(run, "pool", "worker", "ready"), "3");
        CHECK_INT(story_requests(run, "machineset", "delete", NULL, "OK"), 0);
    }
}

TEST(a_prober_that_is_paused_down_or_cut_off_acts_only_afterwards) {
    static const char *const faults[] = {"pause: {controller: watchdog, for: 5m}",
                                         "restart: {process: watchdog, down: 5m}",
                                         "api-outage: {cluster: target, for: 5m}"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        g_autofree char *steps = g_strdup_printf(TWO_FAIL ", {at: 1m, %s}", faults[i]);
        g_autoptr(RunRecord) run = run_with(2, steps);
        Time stop = when_process(run, "mcm", "down");
        CU_ASSERT(6 * MINUTE <= stop && stop < 7 * MINUTE);
    }
}

TEST(a_restarted_prober_lets_go_of_what_the_last_one_stopped) {
    g_autoptr(RunRecord) run = run_with(
        2, TWO_FAIL
        ", {at: 5m, restart: {process: watchdog, down: 5m}}, {at: 6m, recover-node: 'worker-*'}");
    CHECK_INT(when_process(run, "mcm", "up") / MINUTE, 11);
}

TEST(an_idle_prober_sends_nothing) {
    g_autoptr(RunRecord) run = run_with(5, TWO_FAIL);
    CHECK_INT(story_requests(run, "watchdog", "list", NULL, "OK"), 0);
}

TEST(the_autoscaler_and_the_node_controller_stop_too) {
    g_autoptr(RunRecord) run = story_run("{duration: 20m, checks: off, autoscaler: {}, pools: "
                                         "[{name: worker, replicas: 3, min: 3, max: 4}], "
                                         "steps: [" TWO_FAIL ", {at: 5m, fail-node: worker-3}]}");
    CHECK_INT(when_process(run, "autoscaler", "down") / SECOND,
              when_process(run, "mcm", "down") / SECOND);
    CHECK_TEXT(story_final(run, "node", "worker-3", "ready"), "true");
}

// Upstream's probes go on for ever. The model leaves out those that cannot change anything.
TEST(the_prober_rests_once_it_has_let_the_controllers_go) {
    g_autoptr(RunRecord) run = run_with(2, TWO_FAIL ", {at: 5m, recover-node: 'worker-*'}");
    CU_ASSERT(when_process(run, "mcm", "down") < 5 * MINUTE);
    CU_ASSERT(story_requests(run, "watchdog", "discover", NULL, NULL) < 10); // of some 28
}
