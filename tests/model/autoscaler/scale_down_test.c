// core/scaledown and utils/taints
#include "model/autoscaler/drain.h"
#include "model/autoscaler/taints.h"
#include "tests/model/autoscaler/rig.h"

static Rig *empty_nodes(int32_t count) {
    Rig *rig = rig_new(PROFILE_GEN1);
    rig_pool(rig, count, 1000);
    rig->pools[0].max = count;
    for (int32_t i = 0; i < count; i++)
        rig_node(rig, 0);
    return rig;
}

// TestFilterOutUnremovable
TEST(candidates_are_underused_and_neither_protected_nor_just_deleted) {
    g_autoptr(Rig) rig = empty_nodes(8);
    enum { REGULAR = 1, JUST_DELETED, PROTECTED, BUSY, UNDERUSED, UNREADY, BUSY_WITH_DAEMON };
    RIG_EDIT(rig, Node, ((Name){0, PROTECTED}), it.annotations.scale_down_disabled = true);
    rig_pods(rig, 1, (Resources){600, 0}, (Name){0, BUSY});
    rig_pods(rig, 1, (Resources){100, 0}, (Name){0, UNDERUSED});
    rig_set_ready(rig, (Name){0, UNREADY}, false);
    rig_pods(rig, 1, (Resources){100, 0}, (Name){0, BUSY_WITH_DAEMON});
    rig->workloads[rig_pods(rig, 1, (Resources){500, 0}, (Name){0, BUSY_WITH_DAEMON})]
        .pod.daemon_set = true;
    rig_run(rig, ONE_PASS);
    rig_set_taint(rig, (Name){0, JUST_DELETED}, TAINT_TO_BE_DELETED);
    rig_run(rig, 30 * SECOND);
    for (uint32_t node = REGULAR; node <= BUSY_WITH_DAEMON; node++)
        CHECK_INT(rig_is_unneeded(rig, (Name){0, node}),
                  node == REGULAR || node == UNDERUSED || node == UNREADY);
    rig_run(rig, 5 * MINUTE);
    CU_ASSERT(rig_is_unneeded(rig, (Name){0, JUST_DELETED}));
}

// TestUpdateClusterState, six cases of moving pods. The first `eligible` nodes may go.
TEST(a_node_is_unneeded_if_its_pods_fit_elsewhere) {
    const struct {
        struct {
            int64_t capacity;
            int32_t pods;
            int64_t request;
            bool unneeded;
        } nodes[3];
        uint32_t count, eligible;
    } cases[] = {
        {{{1000, 1, 500, false}}, 1, 1},
        {{{1000, 2, 500, true}, {1000, 0, 0, false}}, 2, 1},
        {{{2000, 2, 1000, false}, {1000, 1, 1000, false}, {500, 0, 0, false}}, 3, 2},
        {{{1000, 2, 500, true}, {1000, 2, 500, true}, {2000, 0, 0, false}}, 3, 2},
        {{{2000, 2, 1000, false}, {1000, 2, 500, true}, {1000, 0, 0, false}}, 3, 2},
        {{{1000, 2, 500, false}, {1000, 2, 500, false}, {500, 0, 0, false}}, 3, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
        rig->policy.flags[FLAG_UTILIZATION_THRESHOLD] = 2 * (int64_t)RATIO_ONE;
        for (uint32_t n = 0; n < cases[i].count; n++) {
            Name node = rig_node(rig, rig_pool(rig, 1, cases[i].nodes[n].capacity));
            rig_pods(rig, cases[i].nodes[n].pods, (Resources){cases[i].nodes[n].request, 1}, node);
            rig->pools[n].min = n >= cases[i].eligible;
        }
        rig_run(rig, ONE_PASS);
        for (uint32_t n = 0; n < cases[i].count; n++)
            CHECK_INT(rig_is_unneeded(rig, (Name){n, 1}), cases[i].nodes[n].unneeded);
    }
}

// TestUpdateClusterStatUnneededNodesLimit
TEST(the_list_of_unneeded_nodes_grows_by_steps_up_to_a_bound) {
    const struct {
        uint32_t known;
        Duration unneeded_time, interval;
        uint32_t expected;
    } cases[] = {
        {0, MINUTE, 10 * SECOND, 20},  {3, MINUTE, 10 * SECOND, 23}, {70, MINUTE, 10 * SECOND, 70},
        {77, MINUTE, 10 * SECOND, 70}, {0, 0, 10 * SECOND, 20},      {13, MINUTE, SECOND, 33},
        {13, MINUTE, 30 * SECOND, 30},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Rig) rig = empty_nodes(100);
        rig->policy.flags[FLAG_UNNEEDED_TIME] = cases[i].unneeded_time;
        rig->policy.flags[FLAG_SCAN_INTERVAL] = cases[i].interval;
        rig_run(rig, 0);
        for (uint32_t node = 1; node <= cases[i].known; node++)
            table_ensure(&rig->autoscaler->unneeded, arena_of(rig->autoscaler), (Name){0, node});
        rig_run(rig, cases[i].interval + 1);
        CHECK_INT(table_series(&rig->autoscaler->unneeded, 0)->count, cases[i].expected);
    }
}

// TestRemovableAt. Three nodes are empty, the minimum is 1, and two deletions are under way.
TEST(the_minimum_counts_deletions_in_progress_and_empty_nodes_go_first) {
    const struct {
        int32_t occupied, target, empty_removed, drained;
    } cases[] = {{2, 10, 3, 2}, {5, 10, 3, 4}, {5, 5, 2, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Rig) rig = empty_nodes(cases[i].occupied + 3);
        rig->pools[0].min = 1;
        rig->policy.flags[FLAG_UNNEEDED_TIME] = 0;
        rig->policy.flags[FLAG_MAX_DRAIN_PARALLELISM] = 10;
        RIG_EDIT(rig, Pool, NO_NODE, it.spec.replicas = cases[i].target);
        for (int32_t node = 1; node <= cases[i].occupied; node++)
            rig_pods(rig, 1, (Resources){10, 0}, (Name){0, (uint32_t)node});
        rig_node(rig, rig_pool(rig, 0, 1000)); // room for the pods
        rig_run(rig, 0);
        for (uint32_t gone = 98; gone <= 99; gone++, rig->autoscaler->deleting++)
            table_ensure(&rig->autoscaler->deletions, arena_of(rig->autoscaler), (Name){0, gone});
        rig_run(rig, 2 * ONE_PASS + SECOND);
        CHECK_INT(rig->autoscaler->draining, cases[i].drained);
        CHECK_INT(rig->autoscaler->deleting - rig->autoscaler->draining,
                  2 + cases[i].empty_removed);
    }
}

// TestSoftTaintUpdate, with a budget of one write a pass.
TEST(soft_taints_come_and_go_within_their_budget) {
    g_autoptr(Rig) rig = empty_nodes(2);
    rig->policy.flags[FLAG_MAX_BULK_SOFT_TAINT_COUNT] = 1;
    rig_pods(rig, 0, (Resources){0}, NO_NODE);
    const int expected[] = {1, 2, 1, 0};
    for (size_t pass = 0; pass < COUNT_OF(expected); pass++) {
        for (uint32_t node = 1; pass == 2 && node <= 2; node++)
            RIG_EDIT(rig, Node, ((Name){0, node}), it.annotations.scale_down_disabled = true);
        rig_run(rig, ONE_PASS);
        CHECK_INT(rig_tainted(rig, TAINT_DELETION_CANDIDATE), expected[pass]);
    }
}

static ApiError lift_hard_taint(Autoscaler *autoscaler, Name name) {
    return clean_taint(autoscaler, store_node(&autoscaler->process.cache, name),
                       TAINT_TO_BE_DELETED);
}

// TestCleanNodesWithCordon and TestCleanNodesWithCordonOnOff
TEST(cleaning_uncordons_only_with_the_flag_and_outlasts_conflicts) {
    for (int flag = 0; flag <= 1; flag++) {
        g_autoptr(Rig) rig = empty_nodes(1);
        Name name = {0, 1};
        rig->policy.flags[FLAG_CORDON_BEFORE_TERMINATING] = flag;
        rig_set_taint(rig, name, TAINT_TO_BE_DELETED);
        rig_set_taint(rig, name, TAINT_FIRST_CUSTOM);
        RIG_EDIT(rig, Node, name, it.spec.unschedulable = true);
        rig_fail(rig, VERB_UPDATE, KIND_NODE, API_CONFLICT, 2);
        CHECK_INT(rig_call(rig, lift_hard_taint, name), API_OK);
        const Node *node = store_node(&rig->api.truth, name);
        CHECK_INT(node->spec.taints, TAINT_BIT(TAINT_FIRST_CUSTOM));
        CHECK_INT(node->spec.unschedulable, !flag);
    }
}

static ApiError drain(Autoscaler *autoscaler, Name name) {
    return autoscaler_drain(autoscaler, name);
}

// TestDrainNodeWithPodsEvictionFailure
TEST(two_refused_evictions_fail_the_drain_but_not_the_other_two) {
    g_autoptr(Rig) rig = empty_nodes(1);
    rig->policy.flags[FLAG_MAX_POD_EVICTION_TIME] = 0;
    rig_pods(rig, 4, (Resources){100, 0}, (Name){0, 1});
    rig_fail(rig, VERB_EVICT, KIND_POD, API_INTERNAL, 2);
    CU_ASSERT(rig_call(rig, drain, (Name){0, 1}) != API_OK);
    CHECK_INT(rig->api.truth.counts[KIND_POD], 2);
}

TEST(a_pod_that_slips_onto_an_empty_node_saves_it) {
    g_autoptr(Rig) rig = empty_nodes(1);
    rig->policy.flags[FLAG_UNNEEDED_TIME] = 0;
    rig_run(rig, 2 * ONE_PASS);
    CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 1);
    rig_pods(rig, 1, (Resources){100, 0}, (Name){0, 1});
    rig_run(rig, MINUTE);
    CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 0);
    CHECK_INT(rig_replicas(rig, 0), 1);
}

TEST(a_spent_budget_keeps_a_node_until_the_recheck) {
    g_autoptr(Rig) rig = empty_nodes(2);
    Name guarded = {rig_pods(rig, 1, (Resources){100, 0}, (Name){0, 1}), 0};
    rig->workloads[guarded.owner].budget_type = BUDGET_MIN_AVAILABLE;
    rig_pods(rig, 1, (Resources){600, 0}, (Name){0, 2});
    rig_run(rig, ONE_PASS);
    RIG_EDIT(rig, Workload, guarded, it.status.budget.allowed = 1);
    rig_run(rig, 4 * MINUTE);
    CU_ASSERT_FALSE(rig_is_unneeded(rig, (Name){0, 1}));
    rig_run(rig, MINUTE + ONE_PASS);
    CU_ASSERT(rig_is_unneeded(rig, (Name){0, 1}));
}

TEST(a_failed_taint_undoes_its_batch_and_starts_a_cool_down) {
    g_autoptr(Rig) rig = empty_nodes(2);
    rig->policy.flags[FLAG_UNNEEDED_TIME] = 0;
    rig_run(rig, ONE_PASS);
    faults_fail_requests(&rig->api.faults, (RequestFault){.verb = VERB_UPDATE,
                                                          .kind = KIND_NODE,
                                                          .name = {0, 2},
                                                          .error = API_INTERNAL,
                                                          .times = 1});
    rig_run(rig, 3 * MINUTE);
    CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 0);
    rig_run(rig, 12 * SECOND);
    CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 2);
}

// An empty node of one pool, and a pending pod that only another pool can take.
static Rig *growing_elsewhere(Switch which, bool on) {
    Rig *rig = empty_nodes(1);
    policy_apply_profile(&rig->policy, PROFILE_GEN3);
    rig->policy.switches[which] = on;
    rig_pool(rig, 0, 4000);
    rig_pods(rig, 1, (Resources){2000, 0}, NO_NODE);
    rig_run(rig, ONE_PASS);
    CHECK_INT(rig_replicas(rig, 1), 1);
    return rig;
}

TEST(only_a_finished_pass_finds_unneeded_nodes_after_a_scale_up) {
    for (int on = 0; on <= 1; on++) {
        g_autoptr(Rig) rig = growing_elsewhere(SWITCH_FINISH_EVERY_PASS, on);
        CHECK_INT(rig_is_unneeded(rig, (Name){0, 1}), on);
    }
}

TEST(a_cool_down_runs_the_timers_and_may_hold_the_soft_taint_back) {
    for (int on = 0; on <= 1; on++) {
        g_autoptr(Rig) rig = growing_elsewhere(SWITCH_SOFT_TAINT_IN_COOLDOWN, on);
        rig_run(rig, 9 * MINUTE);
        CHECK_INT(rig_tainted(rig, TAINT_DELETION_CANDIDATE), on);
        rig_run(rig, MINUTE);
        CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 1);
    }
}

TEST(a_pool_may_go_in_the_middle_of_a_scale_down) {
    for (Profile generation = PROFILE_GEN1; generation <= PROFILE_GEN3; generation++) {
        g_autoptr(Rig) rig = empty_nodes(1);
        policy_apply_profile(&rig->policy, generation);
        rig->policy.flags[FLAG_UNNEEDED_TIME] = 0;
        rig_run(rig, 2 * ONE_PASS);
        CHECK_INT(rig->autoscaler->deleting, 1);
        api_delete(&rig->api, ACTOR_USER, KIND_POOL, (Name){0, 0});
        rig_run(rig, HOUR);
        CHECK_INT(rig->autoscaler->deleting, 0);
        CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 0);
    }
}

TEST(a_refused_eviction_fails_a_drain_unless_its_pod_is_a_daemon_sets) {
    for (int daemon_set = 0; daemon_set <= 1; daemon_set++) {
        g_autoptr(Rig) rig = empty_nodes(1);
        rig->workloads[rig_pods(rig, 1, (Resources){0}, (Name){0, 1})].pod.daemon_set = daemon_set;
        rig_fail(rig, VERB_EVICT, KIND_POD, API_INTERNAL, 100);
        CHECK_INT(rig_call(rig, drain, (Name){0, 1}), daemon_set ? API_OK : API_TOO_MANY_REQUESTS);
    }
}

TEST(a_drain_under_way_keeps_the_next_from_starting) {
    g_autoptr(Rig) rig = empty_nodes(3);
    rig->policy.flags[FLAG_UNNEEDED_TIME] = 0;
    for (uint32_t node = 1; node <= 3; node++)
        rig_pods(rig, 1, (Resources){node == 3 ? 600 : 100, 0}, (Name){0, node});
    rig_fail(rig, VERB_EVICT, KIND_POD, API_INTERNAL, 100);
    rig_run(rig, MINUTE);
    CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 1);
}

TEST(pods_go_to_the_last_nodes_rather_than_to_the_next_candidate) {
    g_autoptr(Rig) rig = empty_nodes(4);
    const int64_t requests[] = {200, 200, 700, 700};
    for (uint32_t node = 1; node <= 4; node++)
        rig_pods(rig, 1, (Resources){requests[node - 1], 0}, (Name){0, node});
    rig_run(rig, ONE_PASS);
    for (uint32_t node = 1; node <= 4; node++)
        CHECK_INT(snapshot_find(rig->autoscaler, (Name){0, node})->bin.node.pods,
                  node <= 2 ? 1 : 2);
}

// The broadcaster's sink has one event under way at a time.
TEST(a_new_event_waits_behind_the_one_that_is_being_sent) {
    g_autoptr(Rig) rig = empty_nodes(0);
    rig_run(rig, SECOND);
    record_events(rig->autoscaler, 1);
    rig_run(rig, 1);
    CHECK_INT(rig->autoscaler->events, 0);
    record_events(rig->autoscaler, 1);
    rig_run(rig, 1);
    CHECK_INT(rig->autoscaler->events, 1);
    rig_run(rig, rig->spec.world.api_latency);
    CHECK_INT(rig->autoscaler->events, 0);
}
