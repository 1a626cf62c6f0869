#include "tests/lang/story.h"
#include "tests/test.h"

// Three nodes with a pod each begin an update. Left alone, worker-1 is asked to drain at 16 s, is
// cordoned at 21 s, is empty at 41 s and reboots at 46 s.
#define UPDATE_OF(preset, pool, workload, steps)                                                   \
    "{duration: 2h, world: {preset: " preset "},"                                                  \
    " pools: [{name: worker, manager: mco, replicas: 3, " pool "}],"                               \
    " workloads: [{name: web, replicas: 3, " workload "}],"                                        \
    " steps: [{at: 10s, rollout: worker}, " steps "]}"
#define UPDATE(steps) UPDATE_OF("bare", "", "", steps)
#define BLOCKED(steps) UPDATE_OF("bare", "", "pdb: {minAvailable: 3}", steps)
#define ONE_MORE_POD(at) "{at: " at ", scale-workload: {name: web, replicas: 4}}"

static Time when(const char *text, const char *policy, const char *node, const char *field,
                 const char *value) {
    g_autoptr(RunRecord) run = story_run_with(text, policy);
    return story_when(run, "node", node, field, value);
}

// Whether worker-1 has pods 30 s into its reboot.
static bool reboots_with_pods(const char *text, const char *policy) {
    g_autoptr(RunRecord) run = story_run_with(text, policy);
    Time reboot = story_when(run, "node", "worker-1", "rebooting", "true");
    CU_ASSERT_TRUE(reboot > 0);
    CU_ASSERT_TRUE(story_when(run, "node", "worker-3", "drain-applied", "uncordon") > reboot);
    return strcmp(story_value(run, "node", "worker-1", "pods", reboot + 30 * SECOND), "0") != 0;
}

static bool is_cordoned(const char *text, const char *policy, Time time) {
    g_autoptr(RunRecord) run = story_run_with(text, policy);
    return strcmp(story_value(run, "node", "worker-1", "unschedulable", time), "true") == 0;
}

// The times are those of the real drain controller.
TEST(a_plain_update_keeps_upstreams_times) {
    g_autoptr(RunRecord) run = story_run(UPDATE(""));
    CHECK_INT(story_when(run, "node", "worker-1", "drain-requested", "drain"), 16050);
    CHECK_INT(story_when(run, "node", "worker-1", "unschedulable", "true"), 21070);
    CHECK_INT(story_when(run, "node", "worker-1", "drain-applied", "drain"), 41200);
    CHECK_INT(story_when(run, "node", "worker-1", "rebooting", "true"), 46060);
    CHECK_INT(story_when(run, "node", "worker-1", "drain-applied", "uncordon"), 172140);
    CHECK_INT(story_when(run, "node", "worker-2", "drain-requested", "drain"), 184140);
}

TEST(a_degraded_daemon_goes_on_when_its_watch_shows_the_drain) {
    CHECK_INT(when(BLOCKED(ONE_MORE_POD("3903s")), "", "worker-1", "rebooting", "true"), 4188750);
}

TEST(a_cordoned_degraded_node_counts_twice) {
    const char *text = UPDATE_OF("bare", "maxUnavailable: 2", "pdb: {minAvailable: 3}",
                                 "{at: 1s, cordon: worker-2}, {at: 1s, cordon: worker-3},"
                                 "{at: 20s, uncordon: worker-2}, {at: 62m, uncordon: worker-3}");
    CU_ASSERT_TRUE(when(text, "", "worker-1", "drain-requested", "drain") > 0);
    CHECK_INT(when(text, "", "worker-2", "drain-requested", "drain"), -1);
}

TEST(a_percentage_rounds_down_but_not_to_nothing) {
    const char *one = UPDATE_OF("bare", "maxUnavailable: 10%", "", "");
    const char *two = UPDATE_OF("bare", "maxUnavailable: 99%", "", "");
    CHECK_INT(when(one, "", "worker-2", "drain-requested", "drain"), 184140);
    CHECK_INT(when(two, "", "worker-2", "drain-requested", "drain"), 16070);
    CU_ASSERT_TRUE(when(two, "", "worker-3", "drain-requested", "drain") > 2 * MINUTE);
}

TEST(a_second_rollout_updates_a_finished_node_again) {
    g_autoptr(RunRecord) run = story_run(UPDATE("{at: 200s, rollout: worker}"));
    CHECK_TEXT(story_value(run, "node", "worker-1", "rebooting", 400 * SECOND), "true");
    CHECK_TEXT(story_final(run, "node", "worker-3", "drain-applied"), "uncordon");
}

TEST(a_node_that_does_not_come_back_holds_up_the_pool) {
    const char *text = UPDATE("{at: 60s, fail-node: worker-1}, {at: 1h, recover-node: worker-1}");
    CHECK_INT(when(text, "", "worker-1", "drain-requested", "uncordon"), HOUR + 1010);
    CU_ASSERT_TRUE(when(text, "", "worker-2", "drain-requested", "drain") > HOUR);
}

TEST(mco_leaves_mcm_pools_alone_and_ignores_their_cluster) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 10m, pools: [{name: a, replicas: 1}, {name: b, manager: mco, replicas: 1}],"
        " steps: [{at: 5s, api-outage: {cluster: control, for: 3m}}, {at: 10s, rollout: b},"
        "         {at: 10s, rollout: a}]}");
    CHECK_INT(story_when(run, "node", "b-1", "drain-requested", "drain") / SECOND, 16);
    CHECK_INT(story_when(run, "node", "a-1", "drain-requested", "drain"), -1);
}

TEST(a_drain_spares_daemon_set_pods) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 5m, pools: [{name: worker, manager: mco, replicas: 1}],"
        " workloads: [{name: logs, daemonSet: true}], steps: [{at: 10s, rollout: worker}]}");
    CHECK_INT(story_requests(run, "drain", "evict", NULL, NULL), 0);
    CHECK_TEXT(story_final(run, "node", "worker-1", "drain-applied"), "uncordon");
}

TEST(an_uncordon_is_retried_beyond_the_queues_limit) {
    const char *text = UPDATE("{at: 170s, api-outage: {cluster: target, for: 1h}}");
    CU_ASSERT_TRUE(when(text, "", "worker-1", "drain-applied", "uncordon") > HOUR);
}

TEST(mco_loses_its_lease_only_in_a_long_outage) {
    // Its cordon has failed for good, so only a new life takes the drain up again.
#define CUT_OFF(preset, length)                                                                    \
    UPDATE_OF(preset, "", "", "{at: 19s, api-outage: {cluster: target, for: " length "}}")
    CHECK_INT(when(CUT_OFF("bare", "3m"), "", "worker-1", "unschedulable", "true"), -1);
    CHECK_INT(when(CUT_OFF("production", "3m"), "", "worker-1", "unschedulable", "true") / SECOND,
              341);
    CHECK_INT(when(CUT_OFF("production", "1m"), "", "worker-1", "unschedulable", "true") / SECOND,
              91);
}

TEST(skip_cordoned_nodes_keeps_an_administrators_cordon) {
    const char *text = UPDATE_OF("bare", "maxUnavailable: 2", "", "{at: 1s, cordon: worker-1}");
    CU_ASSERT_TRUE(is_cordoned(text, "", HOUR));
    CU_ASSERT_FALSE(is_cordoned(text, "skip-cordoned-nodes=off", HOUR));
}

TEST(recordon_on_retry_restores_the_cordon) {
    const char *text = BLOCKED("{at: 30s, uncordon: worker-1}");
    CU_ASSERT_FALSE(is_cordoned(text, "mco=no-recordon", 5 * MINUTE));
    CU_ASSERT_TRUE(is_cordoned(text, "mco=no-recordon recordon-on-retry=on", 5 * MINUTE));
}

TEST(cordon_on_copy_patches_again) {
    const char *text = UPDATE("{at: 19s, api-outage: {cluster: both, for: 5s}}");
    CU_ASSERT_FALSE(is_cordoned(text, "mco=no-recordon", MINUTE));
    CU_ASSERT_TRUE(is_cordoned(text, "mco=no-recordon cordon-on-copy=on", MINUTE));
}

static bool hammers_evictions(const char *policy) {
    g_autoptr(RunRecord) run = story_run_with(BLOCKED(ONE_MORE_POD("100s")), policy);
    return story_requests(run, "drain", "evict", "web-1", NULL) > 100;
}

TEST(either_retry_delay_spaces_refused_evictions) {
    CU_ASSERT_TRUE(hammers_evictions("mco=recordon-on-retry"));
    CU_ASSERT_FALSE(hammers_evictions("mco=recordon-on-retry kubectl-retry-delay=on"));
    CU_ASSERT_FALSE(hammers_evictions("mco=recordon-on-retry eviction-retry-delay=on"));
}

TEST(an_uncordon_in_mid_drain_needs_both_halves_of_its_fix) {
    const char *text = UPDATE("{at: 25s, uncordon: worker-1}," ONE_MORE_POD("28s"));
    CU_ASSERT_FALSE(reboots_with_pods(text, ""));
    CU_ASSERT_TRUE(when(text, "recheck-cordon=off", "worker-1", "rebooting", "true") < MINUTE);
    CHECK_INT(when(text, "sync-on-cordon-change=off", "worker-1", "rebooting", "true"), -1);
}

TEST(each_fix_closes_the_uncordon_windows_before_it) {
    static const char *const fixes[] = {"", "confirm-drain-live=on", "daemon-confirms-drain=on",
                                        "taint-while-drained=on"};
    static const struct {
        const char *text;
        size_t first_fix;
    } windows[] = {
        {UPDATE("{at: 24s, lag: {process: mco, kind: node, by: 30s, for: 10s}},"
                "{at: 25s, uncordon: worker-1}," ONE_MORE_POD("28s")),
         1},
        {UPDATE(
             "{at: 25s, uncordon: worker-1}," ONE_MORE_POD("28s") ", {at: 30s, cordon: worker-1}"),
         1},
        {UPDATE("{at: 43s, uncordon: worker-1}," ONE_MORE_POD("44s")), 2},
        {UPDATE("{at: 55s, uncordon: worker-1}," ONE_MORE_POD("58s")), 3},
    };
    for (size_t window = 0; window < COUNT_OF(windows); window++)
        for (size_t fix = 0; fix < COUNT_OF(fixes); fix++)
            CHECK_INT(reboots_with_pods(windows[window].text, fixes[fix]),
                      fix < windows[window].first_fix);
}

TEST(keep_user_cordon_lifts_only_the_controllers_own) {
    const char *text = UPDATE("{at: 18s, cordon: worker-1}");
    CU_ASSERT_FALSE(is_cordoned(text, "", HOUR));
    CU_ASSERT_TRUE(is_cordoned(text, "keep-user-cordon=on", HOUR));
    CU_ASSERT_FALSE(is_cordoned(UPDATE(""), "keep-user-cordon=on", HOUR));
}

TEST(a_rule_can_send_a_finished_drain_back) {
    const char *text =
        "{duration: 1h, pools: [{name: worker, manager: mco, replicas: 1}],"
        " policy: {rules: [{name: held, decide: drain.complete, then: no,"
        "                   if: {node: worker-1, taints: has hold}}]},"
        " steps: [{at: 1s, taint: {node: worker-1, key: hold}}, {at: 10s, rollout: worker},"
        "         {at: 10m, untaint: {node: worker-1, key: hold}}]}";
    Time applied = when(text, "", "worker-1", "drain-applied", "drain");
    CU_ASSERT_TRUE(applied > 10 * MINUTE && applied < 11 * MINUTE);
}

#define LARGE_UPDATE(pool, steps)                                                                  \
    "{duration: 30m, checks: off, world: {apiLatency: 10ms, watchLatency: 10ms},"                  \
    " pools: [{name: worker, manager: mco, " pool "}],"                                            \
    " steps: [{at: 10s, rollout: worker}, " steps "]}"

TEST(a_node_has_the_soft_taint_until_it_is_chosen) {
    g_autoptr(RunRecord) run = story_run(LARGE_UPDATE("replicas: 2", ""));
    CHECK_TEXT(story_value(run, "node", "worker-1", "taints", 18 * SECOND), "UpdateInProgress");
    CHECK_TEXT(story_value(run, "node", "worker-1", "taints", MINUTE), "");
    CHECK_TEXT(story_value(run, "node", "worker-2", "taints", MINUTE), "UpdateInProgress");
    CHECK_TEXT(story_final(run, "node", "worker-2", "taints"), "");
}

TEST(the_first_choice_waits_for_the_taints_and_misses_a_cordon) {
    const char *text = LARGE_UPDATE("replicas: 100", "{at: 20s, cordon: worker-1}");
    CHECK_INT(when(text, "", "worker-1", "desired-config", "2") / SECOND, 15 + 38);
}

TEST(nodes_go_by_the_name_of_their_zone_and_then_by_age) {
    g_autoptr(RunRecord) run = story_run(LARGE_UPDATE("replicas: 4, zones: [b, a]", ""));
    static const char *const order[] = {"worker-2", "worker-4", "worker-1", "worker-3"};
    for (size_t i = 1; i < COUNT_OF(order); i++)
        CU_ASSERT(story_when(run, "node", order[i - 1], "desired-config", "2") <
                  story_when(run, "node", order[i], "desired-config", "2"));
}

TEST(pressure_on_disk_or_network_uses_up_max_unavailable_until_it_ends) {
#define TROUBLE(type, status)                                                                      \
    UPDATE("{at: 1s, set-condition: {node: worker-3, type: " type ", status: " status "}},"        \
           "{at: 5m, set-condition: {node: worker-3, type: " type ", status: 'False'}}")
    static const char *const texts[] = {TROUBLE("DiskPressure", "'True'"),
                                        TROUBLE("NetworkUnavailable", "Unknown")};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK_INT(when(texts[i], "", "worker-1", "desired-config", "2") / SECOND, 305);
    CHECK_INT(when(TROUBLE("KernelDeadlock", "'True'"), "", "worker-1", "desired-config", "2") /
                  SECOND,
              15);
}

// The user's uncordon makes the rebooting node a candidate for the second rollout.
TEST(an_update_follows_an_update_without_an_uncordon) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 15m, checks: off, world: {preset: bare},"
                  " pools: [{name: worker, manager: mco, replicas: 1, maxUnavailable: 2}],"
                  " steps: [{at: 10s, rollout: worker}, {at: 30s, uncordon: worker-1}, {at: 30s, "
                  "rollout: worker}]}");
    CHECK_INT(story_when(run, "node", "worker-1", "current-config", "2"), -1);
    CHECK_TEXT(story_value(run, "node", "worker-1", "rebooting", 4 * MINUTE), "true");
    CU_ASSERT(story_when(run, "node", "worker-1", "drain-requested", "uncordon") > 4 * MINUTE);
    CHECK_TEXT(story_final(run, "node", "worker-1", "current-config"), "3");
}

TEST(a_degraded_daemon_does_not_reboot_before_the_drain) {
    CHECK_INT(when(BLOCKED(""), "", "worker-1", "rebooting", "true"), -1);
}

// The outage begins after the pool has chosen the node, and before its daemon has asked.
TEST(a_daemon_repeats_a_failed_write_and_ends_with_its_node) {
    const char *text = UPDATE("{at: 15.5s, api-outage: {cluster: target, for: 10s}}");
    CHECK_INT(when(text, "", "worker-1", "drain-requested", "drain") / SECOND, 26);
    g_autoptr(RunRecord) run = story_run(UPDATE("{at: 15.5s, delete-node: worker-1}"));
    CHECK_INT(story_requests(run, "daemon", "patch", "worker-1", NULL), 0);
}

// updateNode queues the pool for any change of taints, and the sync that comes 5 s later puts the
// taint back on a node that still waits for its turn.
TEST(the_pool_controller_restores_a_taint_that_a_user_lifts) {
    g_autoptr(RunRecord) run = story_run(LARGE_UPDATE(
        "replicas: 3", "{at: 100s, untaint: {node: worker-3, key: UpdateInProgress}}"));
    CHECK_TEXT(story_value(run, "node", "worker-3", "taints", 104 * SECOND), "");
    CHECK_TEXT(story_value(run, "node", "worker-3", "taints", 106 * SECOND), "UpdateInProgress");
}

// updateNode queues the pool for its own write of desiredConfig, a second before the daemon
// answers.
TEST(a_sync_follows_five_seconds_after_a_node_is_chosen) {
    const char *text = UPDATE_OF("bare", "maxUnavailable: 2", "",
                                 "{at: 1s, cordon: worker-3}, {at: 18s, uncordon: worker-3}");
    CHECK_INT(when(text, "", "worker-1", "desired-config", "2") / SECOND, 15);
    CHECK_INT(when(text, "", "worker-2", "desired-config", "2") / SECOND, 20);
}

// A failure to lift the taint is only logged.
TEST(a_resync_lifts_a_taint_that_a_failed_write_has_left) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 35m, pools: [{name: worker, manager: mco, replicas: 1}], steps: ["
        "{at: 1s, cordon: worker-1}, {at: 1m, rollout: worker}, {at: 2m, rollback: worker},"
        "{at: 2m, api-fault: {actor: configpool, verb: patch, kind: node, times: 1}}]}");
    CHECK_CONTAINS(story_value(run, "node", "worker-1", "taints", 30 * MINUTE), "UpdateInProgress");
    CHECK_TEXT(story_value(run, "node", "worker-1", "taints", 31 * MINUTE), "");
}
