#include "tests/lang/story.h"
#include "tests/test.h"

#define CLUSTER                                                                                    \
    "duration: 20m\nworld: {preset: bare}\npools: [{name: a, replicas: 2}]\nworkloads: [{name: "   \
    "web, replicas: 2}]\n"
#define STEPS(steps) CLUSTER "steps: [" steps "]\n"

TEST(steps_of_one_instant_run_in_file_order) {
    g_autoptr(RunRecord) run = story_run(STEPS("{at: 1m, cordon: 'a-*'}, {at: 1m, uncordon: a-2}"));
    CHECK_TEXT(story_final(run, "node", "a-1", "cordoned-by"), "user");
    CHECK_TEXT(story_final(run, "node", "a-2", "unschedulable"), "false");
}

TEST(a_trigger_fires_once_and_names_its_match) {
    g_autoptr(RunRecord) run = story_run(
        STEPS("{at: 1m, cordon: a-2}, {at: 2m, cordon: a-1}, {when: {node: '*', unschedulable: "
              "true}, after: 5s, annotate: {machine: $name, priority: 7}}"));
    CHECK_INT(story_when(run, "machine", "a-2", "priority", "7"), 65 * SECOND);
    CHECK_INT(story_when(run, "machine", "a-1", "priority", "7"), -1);
}

TEST(a_request_trigger_fires_just_after_that_write) {
    g_autoptr(RunRecord) run =
        story_run(STEPS("{at: 1m, delete-machine: a-1}, {when: {request: evict, actor: provider, "
                        "result: OK}, uncordon: $name}"));
    CHECK_INT(story_when(run, "node", "a-1", "unschedulable", "false"),
              story_when(run, "workload", "web", "ready", "1"));
    CU_ASSERT(story_when(run, "node", "a-1", "unschedulable", "false") > MINUTE);
}

TEST(a_step_that_tests_nothing_fails) {
    static const char *const steps[][2] = {
        {"at: 1m, cordon: a-9", "'cordon: a-9' had no target"},
        {"at: 1m, cordon: [a-1, a-9]", "found no a-9"},
        {"at: 1m, scale-down: {nodes: [a-1, a-9]}", "found no a-9"},
        {"at: 1m, untaint: {node: a-1, key: mine}", "had no target"},
        {"at: 1m, api-fault: {kind: machine, name: a-9}", "never existed, a-9"},
        {"when: {node: a-1, rebooting: true}, cordon: $name", "never fired"},
        {"when: {node: [a-1, a-9], ready: true}, cordon: $name", "never existed, a-9"},
        {"when: {node: a-9, exists: false}, cordon: a-1", "never existed, a-9"},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        g_autofree char *plain = g_strdup_printf(STEPS("{%s}"), steps[i][0]);
        g_autofree char *optional = g_strdup_printf(STEPS("{%s, optional: true}"), steps[i][0]);
        g_autoptr(RunRecord) run = story_run(plain), excused = story_run(optional);
        const RecordedRemark *remark = story_remark(run, REMARK_VACUOUS);
        CHECK_CONTAINS(remark != NULL ? remark->message : "", steps[i][1]);
        CU_ASSERT(!run->passed && remark != NULL && remark->fails);
        CU_ASSERT_FALSE(story_remark(excused, REMARK_VACUOUS)->fails);
    }
}

TEST(steps_that_one_change_sets_off_run_in_file_order) {
    g_autoptr(RunRecord) run =
        story_run(STEPS("{at: 1m, cordon: a-1}, {when: {node: a-1, unschedulable: true}, scale: "
                        "{pool: a, replicas: 3}},"
                        "{when: {node: 'a-*', unschedulable: true}, scale: {pool: a, replicas: 4}},"
                        "{when: {node: '*', unschedulable: true}, scale: {pool: a, replicas: 5}}"));
    CHECK_TEXT(story_final(run, "pool", "a", "replicas"), "5");
}

#define ZONED(steps)                                                                               \
    "{duration: 10m, world: {preset: bare}, checks: off, steps: [" steps "], pools: "              \
    "[{name: a, zone: x, replicas: 0}, {name: z, zones: [x, y], replicas: 2}, "                    \
    "{name: late, replicas: 1, absent: true}]}"
#define GROW ", {at: 2s, scale: {pool: [a, z-z1, z-z2], replicas: 2}}"

// Which of the three pools got a second node.
static void check_growth(const char *text, const char *expected) {
    g_autoptr(RunRecord) run = story_run(text);
    g_autofree char *grown =
        g_strdup_printf("%d%d%d", story_when(run, "node", "a-2", "ready", "true") > 0,
                        story_when(run, "node", "z-z1-2", "ready", "true") > 0,
                        story_when(run, "node", "z-z2-2", "ready", "true") > 0);
    CHECK_TEXT(grown, expected);
    CU_ASSERT(run->passed);
}

TEST(the_clouds_faults_may_keep_to_a_zone_or_a_pool) {
#define SHORT(scope)                                                                               \
    "{at: 1s, cloud-fault: {call: create, error: ResourceExhausted, for: 1h" scope "}}"
    check_growth(ZONED(SHORT("") GROW), "000");
    check_growth(ZONED(SHORT(", zone: x") GROW), "001");
    check_growth(ZONED(SHORT(", pool: z") GROW), "100");
    check_growth(ZONED(SHORT(", pool: z, zone: x") GROW), "101");
    check_growth(ZONED("{at: 1s, join-fault: {for: 1h, zone: y}}" GROW), "110");
    CHECK_CONTAINS(story_error(ZONED(SHORT(", pool: a, zone: y"))),
                   "no such pool is in the zone 'y'");
}

TEST(configure_shares_a_quota_out_and_lifts_it) {
#define QUOTA "{at: 1s, configure: {pool: z, quota: 3}}" GROW
    check_growth(ZONED(QUOTA), "110");
    check_growth(ZONED(QUOTA ", {at: 1500ms, configure: {pool: z, quota: null}}"), "111");
}

TEST(configure_changes_the_bounds_of_a_rollout) {
#define ROLL(change) "{at: 1s, configure: {pool: a, " change "}}, {at: 2s, rollout: a}"
    g_autoptr(RunRecord) surge = story_run(STEPS(ROLL("maxSurge: 100%")));
    g_autoptr(RunRecord) unavailable = story_run(STEPS(ROLL("maxSurge: 0, maxUnavailable: 2")));
    CU_ASSERT(story_when(surge, "machine", "a-4", "exists", "true") / SECOND == 2);
    CU_ASSERT(story_when(unavailable, "machine", "a-2", "deleting", "true") / SECOND == 2);
    CU_ASSERT(story_when(unavailable, "machine", "a-1", "deleting", "true") / SECOND == 2);
}

TEST(a_pool_can_be_added_in_mid_run) {
    g_autoptr(RunRecord) run = story_run(ZONED("{at: 1m, add-pool: late}"));
    CHECK_INT(story_when(run, "pool", "late", "exists", "true"), MINUTE);
    CHECK_TEXT(story_final(run, "machine", "late-1", "phase"), "Running");
}

TEST(configure_raises_the_autoscalers_bound) {
#define CAPPED(steps)                                                                              \
    "{duration: 10m, world: {preset: bare}, autoscaler: {}, checks: off, steps: [" steps "],"      \
    " pools: [{name: a, replicas: 1, max: 1, capacity: {cpu: 1}}], workloads: [{name: web, "       \
    "replicas: 2, requests: {cpu: 1}}]}"
    g_autoptr(RunRecord) raised = story_run(CAPPED("{at: 5m, configure: {pool: a, max: 2}}"));
    g_autoptr(RunRecord) impossible = story_run(CAPPED("{at: 5m, configure: {pool: a, min: 2}}"));
    CHECK_INT(story_when(raised, "pool", "a", "replicas", "2") / MINUTE, 5);
    CU_ASSERT(raised->passed && !impossible->passed);
    CHECK_CONTAINS(story_error(CAPPED("{at: 5m, hibernate: true}")), "needs Gardener");
}

TEST(a_state_can_have_begun_before_the_start) {
    g_autoptr(RunRecord) run =
        story_run(CLUSTER "checks: off\ninitial: [{fail-node: {node: a-1, since: 30s}}, "
                          "{delete-machine: {machine: a-2, step: delete-vm}}]");
    CHECK_INT(story_when(run, "node", "a-1", "ready", "false"), 10 * SECOND);
    CHECK_INT(story_when(run, "vm", "a-2", "exists", "false") / SECOND, 30);
    CHECK_INT(story_when(run, "node", "a-2", "unschedulable", "true"), -1);
}

TEST(pods_select_by_a_label_that_a_step_sets) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 5m, checks: off, pools: [{name: a, replicas: 1}, {name: b, replicas: "
                  "0, labels: {disk: fast}}],"
                  " workloads: [{name: web, replicas: 1, nodeSelector: {disk: fast}}],"
                  " steps: [{at: 1m, label: {node: a-1, disk: fast}}]}");
    CHECK_INT(story_when(run, "node", "a-1", "pods", "1") / MINUTE, 1);
}

TEST(only_the_zones_of_one_pool_share_a_number_out) {
    static const char *const targets[][4] = {{"'*'", "5", "3", "2"},
                                             {"z", "1", "3", "2"},
                                             {"[a, z-z1, z-z2]", "5", "5", "5"},
                                             {"z-z2", "1", "1", "5"}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 2s, checks: off, steps: [{at: 1s, scale: {pool: %s, replicas: 5}}], pools: "
            "[{name: a, zone: x, replicas: 1}, {name: z, zones: [x, y], replicas: 2}]}",
            targets[i][0]);
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_TEXT(story_final(run, "pool", "a", "replicas"), targets[i][1]);
        CHECK_TEXT(story_final(run, "pool", "z-z1", "replicas"), targets[i][2]);
        CHECK_TEXT(story_final(run, "pool", "z-z2", "replicas"), targets[i][3]);
    }
}

TEST(a_trigger_that_never_fires_fails_a_test) {
    g_autoptr(RunRecord) run =
        story_run(STEPS("{when: {node: '*', ready: false}, cordon: $name}") "cases: [{name: x}]");
    CHECK_CONTAINS(story_remark(run, REMARK_VACUOUS)->message, "never fired");
    CU_ASSERT_FALSE(run->passed);
}

TEST(a_rollback_returns_to_the_old_set) {
    g_autoptr(RunRecord) run =
        story_run(STEPS("{at: 1m, rollout: a}, {at: 7m, rollback: a}, {at: 15m, rollout: a}"));
    CHECK_TEXT(story_value(run, "machineset", "a-r1", "replicas", 6 * MINUTE), "0");
    CHECK_TEXT(story_value(run, "machineset", "a-r1", "replicas", 14 * MINUTE), "2");
    CHECK_TEXT(story_final(run, "pool", "a", "template"), "3");
}

TEST(a_paused_pool_rolls_out_once_resumed) {
    g_autoptr(RunRecord) run = story_run(
        STEPS("{at: 1m, pause-rollout: a}, {at: 2m, rollout: a}, {at: 5m, resume-rollout: a}"));
    CHECK_INT(story_when(run, "machine", "a-3", "exists", "true") / MINUTE, 5);
}

TEST(a_deleted_pool_takes_its_machines_along) {
    g_autoptr(RunRecord) run = story_run(STEPS("{at: 1m, delete-pool: a}"));
    CHECK_TEXT(story_final(run, "vm", "a-2", "exists"), "false");
    CHECK_TEXT(story_final(run, "pool", "a", "exists"), "false");
}

TEST(configure_sets_and_unsets) {
    g_autoptr(RunRecord) set = story_run(
        STEPS("{at: 1s, configure: {pool: a, healthTimeout: 1m}}, {at: 1m, fail-node: a-1}"));
    g_autoptr(RunRecord) unset =
        story_run(STEPS("{at: 1s, configure: {pool: a, healthTimeout: 1m}}, {at: 9s, configure: "
                        "{pool: a, healthTimeout: null}}, {at: 1m, fail-node: a-1}"));
    CU_ASSERT(story_when(set, "machine", "a-1", "phase", "Failed") / MINUTE == 2);
    CU_ASSERT(story_when(unset, "machine", "a-1", "phase", "Failed") > 11 * MINUTE);
}

TEST(deletion_entries_are_written_raw) {
    g_autoptr(RunRecord) run = story_run(
        STEPS("{at: 1m, annotate: {pool: a, node.machine.sapcloud.io/trigger-deletion-by-mcm: "
              "'a-1~soon,nobody,a-2~{now-5s}'}}"));
    CHECK_TEXT(story_value(run, "pool", "a", "trigger-deletion", MINUTE),
               "a-1~soon,nobody,a-2~55s");
    CHECK_TEXT(story_final(run, "machine", "a-2", "marked-at"), "55s");
    CHECK_TEXT(story_final(run, "machine", "a-1", "priority"), "");
}

static int deliveries(const RunRecord *run) {
    int count = 0;
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *event = &g_array_index(run->events, RecordedEvent, i);
        count += event->type == EVENT_DELIVERY && event->time > MINUTE &&
                 g_str_equal(event->actor, "provider") && g_str_equal(event->kind, "node");
    }
    return count;
}

TEST(any_other_annotation_makes_a_version_if_it_changes) {
    g_autoptr(RunRecord) run = story_run(
        STEPS("{at: 1m, annotate: {node: a-1, k: x}}, {at: 2m, annotate: {node: a-1, k: x}}, {at: "
              "3m, annotate: {node: a-1, k: null}}, {at: 4m, annotate: {node: a-1, k: null}}"));
    CHECK_INT(deliveries(run), 2);
}

TEST(taints_are_listed_in_order_and_keep_pods_off) {
    g_autoptr(RunRecord) run =
        story_run(STEPS("{at: 1m, taint: {node: a-1, key: z}}, {at: 1m, taint: {node: a-1, key: b, "
                        "effect: PreferNoSchedule}}, {at: 2m, scale-workload: {name: web, "
                        "replicas: 5}}, {at: 3m, untaint: {node: a-1, key: z}}"));
    CHECK_TEXT(story_value(run, "node", "a-1", "taints", MINUTE), "b,z");
    CHECK_TEXT(story_final(run, "node", "a-1", "taints"), "b");
    CHECK_TEXT(story_final(run, "node", "a-2", "pods"), "4");
}

TEST(an_api_fault_fails_so_many_requests) {
    g_autoptr(RunRecord) run = story_run(
        STEPS("{at: 1m, api-fault: {actor: machineset, verb: create, kind: machine, name: 'a-*', "
              "error: 503, times: 2}}, {at: 1m, scale: {pool: a, replicas: 3}}"));
    CHECK_INT(story_requests(run, "machineset", "create", NULL, "ServiceUnavailable"), 2);
    CHECK_INT(story_requests(run, "machineset", "create", NULL, "OK"), 1);
}

TEST(scaling_a_zoned_pool_shares_the_replicas_out) {
    g_autoptr(RunRecord) run = story_run("{duration: 5m, pools: [{name: a, replicas: 2, zones: [x, "
                                         "y]}], steps: [{at: 1m, scale: {pool: a, replicas: 5}}]}");
    CHECK_TEXT(story_final(run, "pool", "a-z1", "replicas"), "3");
    CHECK_TEXT(story_final(run, "pool", "a-z2", "replicas"), "2");
}

TEST(a_cluster_may_start_unsettled) {
    g_autoptr(RunRecord) run = story_run(
        CLUSTER
        "initial: [{cordon: a-1, as: autoscaler}, {set-phase: {machine: a-2, phase: Failed}}]");
    CHECK_TEXT(story_value(run, "node", "a-1", "cordoned-by", 0), "autoscaler");
    CU_ASSERT_PTR_NOT_NULL(story_violation(run, "no-stranded-cordon"));
    CHECK_INT(story_when(run, "machine", "a-2", "deleting", "true") / SECOND, 0);
}

TEST(a_fault_takes_wildcards_and_a_request_takes_kind_and_name_together) {
    g_autoptr(RunRecord) run =
        story_run(STEPS("{at: 1m, api-fault: {actor: '*', verb: create, kind: '*', name: '*'}}, "
                        "{at: 1m, scale: {pool: a, replicas: 3}}, {when: {request: cloud-create, "
                        "object: vm/a-*}, taint: {node: a-1, key: k, value: v}}"));
    CHECK_INT(story_requests(run, NULL, "create", NULL, "InternalError"), 1);
    CHECK_TEXT(story_final(run, "node", "a-1", "taints"), "k");
}

TEST(a_fault_that_no_request_matches_gets_a_note) {
    g_autoptr(RunRecord) run = story_run(STEPS("{at: 1m, api-fault: {verb: evict}}"));
    const RecordedRemark *remark = story_remark(run, REMARK_VACUOUS);
    CHECK_TEXT(remark != NULL ? remark->message : "",
               "no request matched the step 'api-fault: {verb: evict}'");
    run_record_free(run);
    run = story_run(STEPS("{at: 1m, api-fault: {verb: evict}}, {at: 1m, delete-machine: a-1}, "
                          "{when: {request: evict, result: 201}, cordon: a-2}"));
    CU_ASSERT_PTR_NULL(story_remark(run, REMARK_VACUOUS));
}
