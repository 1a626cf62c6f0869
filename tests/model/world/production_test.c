// What the production preset changes.
#include "tests/lang/story.h"
#include "tests/model/world/fixture.h"

// Only a process that starts anew lists.
static int lists_after_outage(const char *preset, const char *cluster, const char *length) {
    g_autofree char *text =
        g_strdup_printf("{duration: 5m, world: {preset: %s}, pools: [{name: worker, replicas: 1}],"
                        " steps: [{at: 10s, api-outage: {cluster: %s, for: %s}}]}",
                        preset, cluster, length);
    g_autoptr(RunRecord) run = story_run(text);
    return story_requests(run, "mcm", "list", NULL, NULL);
}

TEST(mcm_restarts_after_ten_seconds_without_its_control_cluster) {
    CU_ASSERT_TRUE(lists_after_outage("production", "control", "10s") > 0);
    CHECK_INT(lists_after_outage("production", "control", "9s"), 0);
    CHECK_INT(lists_after_outage("production", "target", "1m"), 0);
    CHECK_INT(lists_after_outage("bare", "control", "1m"), 0);
}

TEST(pods_outlive_their_node_and_stay_ready) {
    Fixture *f = production_fixture(2, 2);
    f->pools[0].manager = MANAGER_MCO;
    fixture_populate(f);
    request(f, VERB_DELETE, KIND_NODE, NTH(2));
    CHECK_BEGINS(f, 50 * SECOND, first_workload(f)->status.ready == 1 && pod_at(f, 2) == NULL);
    CHECK_BEGINS(f, 60 * SECOND, first_workload(f)->status.ready == 2);
}

TEST(a_terminating_pod_outlives_its_node_too) {
    Fixture *f = production_fixture(2, 2);
    f->pools[0].manager = MANAGER_MCO;
    fixture_populate(f);
    evict(f, 2);
    request(f, VERB_DELETE, KIND_NODE, NTH(2));
    CHECK_BEGINS(f, 50 * SECOND, pod_at(f, 2) == NULL);
}

// Its first pod runs, and is never ready.
static ApiError evict_unready(int32_t pods, BudgetType type, int32_t amount, bool always_allow) {
    Fixture *f = production_fixture(1, pods);
    f->workloads[0].budget_type = type;
    f->workloads[0].budget.value = amount;
    f->workloads[0].always_allow = always_allow;
    f->workloads[0].unready.value = 1;
    fixture_populate(f);
    ApiError result = evict(f, 1);
    run_to(f, HOUR);
    CHECK_INT(first_workload(f)->status.ready, pods - 1);
    return result;
}

TEST(an_unready_pod_goes_if_the_budget_is_met_and_wants_any) {
    CHECK_INT(evict_unready(3, BUDGET_MIN_AVAILABLE, 2, false), API_OK);
    CHECK_INT(evict_unready(3, BUDGET_MIN_AVAILABLE, 3, false), API_TOO_MANY_REQUESTS);
    CHECK_INT(evict_unready(3, BUDGET_MIN_AVAILABLE, 3, true), API_OK);
    CHECK_INT(evict_unready(1, BUDGET_MAX_UNAVAILABLE, 1, false), API_TOO_MANY_REQUESTS);
    CHECK_INT(evict_unready(2, BUDGET_MAX_UNAVAILABLE, 2, false), API_OK);
}

TEST(a_pending_pod_is_evicted_below_the_budget_and_a_running_one_is_not) {
    Fixture *f = production_fixture(1, 2);
    f->workloads[0].budget_type = BUDGET_MIN_AVAILABLE;
    f->workloads[0].budget.value = 2;
    f->workloads[0].pod.readiness_time = 4 * SECOND;
    fixture_populate(f);
    request(f, VERB_DELETE, KIND_POD, NTH(1));
    run_to(f, SECOND);
    CHECK_INT(evict(f, 3), API_OK);
    CHECK_BEGINS(f, 1030, first_workload(f)->status.budget.expected == 3);
    CHECK_BEGINS(f, 7 * SECOND, pod_at(f, 4)->status.running);
    CHECK_INT(evict(f, 4), API_TOO_MANY_REQUESTS);
    CHECK_BEGINS(f, 11 * SECOND, pod_at(f, 4)->status.ready);
}

static Fixture *stateful_set(int32_t pods) {
    Fixture *f = production_fixture(2, pods);
    f->pools[0].manager = MANAGER_MCO;
    f->workloads[0].stateful = f->workloads[0].pod.has_volume = true;
    fixture_populate(f);
    return f;
}

TEST(a_stateful_pod_s_successor_comes_when_it_is_gone_and_has_its_volume) {
    Fixture *f = stateful_set(2);
    evict(f, 1);
    run_to(f, SECOND);
    evict(f, 2);
    CHECK_BEGINS(f, 20 * SECOND, pod_at(f, 3) != NULL);
    CHECK_INT(pod_at(f, 3)->spec.volume, 1);
    CHECK_BEGINS(f, 50 * SECOND, pod_at(f, 3)->status.ready);
}

TEST(a_stateful_set_gives_up_its_highest_ordinal) {
    Fixture *f = stateful_set(2);
    evict(f, 1);
    run_to(f, HOUR);
    world_scale_workload(f->world, 0, 1);
    CU_ASSERT_TRUE(is_terminating(f, 2) && !is_terminating(f, 3));
}

static Fixture *stuck_volume(void) {
    Fixture *f = stateful_set(1);
    world_fail_node(f->world, NTH(1));
    run_to(f, MINUTE);
    request(f, VERB_DELETE, KIND_POD, NTH(1));
    return f;
}

TEST(deleting_a_dead_node_does_not_free_its_volumes) {
    Fixture *f = stuck_volume();
    request(f, VERB_DELETE, KIND_NODE, NTH(1));
    CHECK_BEGINS(f, 7 * MINUTE, store_volume(&f->api.truth, NTH(1))->status.detaching);
    CHECK_BEGINS(f, 440 * SECOND, node_at(f, 2)->status.volumes_attached == 1);
}

TEST(after_a_deleted_attachment_the_next_waits_for_the_controller_s_sync) {
    Fixture *f = stuck_volume();
    request(f, VERB_DELETE, KIND_VOLUME, NTH(1));
    CHECK_BEGINS(f, 130 * SECOND, node_at(f, 2)->status.volumes_attached == 1);
}

TEST(scaling_in_takes_the_waiting_then_the_unready_then_the_crowded) {
    static const Placement placements[] = {{{0, 1}, 3}, {{0, 2}, 1}, {{0, 3}, 1}};
    Fixture *f = production_fixture(3, 5);
    f->workloads[0].placements = placements;
    f->workloads[0].placement_count = COUNT_OF(placements);
    fixture_populate(f);
    world_fail_node(f->world, NTH(2));
    set_cordon(f, NTH(1), true);
    run_to(f, MINUTE);
    world_scale_workload(f->world, 0, 6);
    set_cordon(f, NTH(3), true);
    static const uint32_t order[] = {6, 4, 3, 2};
    world_scale_workload(f->world, 0, 7);
    world_scale_workload(f->world, 0, 6);
    CU_ASSERT_TRUE(pod_at(f, 7) == NULL);
    for (int32_t i = 0; i < 4; i++) {
        CU_ASSERT_FALSE(is_terminating(f, order[i]));
        world_scale_workload(f->world, 0, 5 - i);
        CU_ASSERT_TRUE(is_terminating(f, order[i]));
    }
}

TEST(silence_counts_from_the_last_lease_to_the_controller_s_next_pass) {
    Fixture *f = production_fixture(2, 0);
    fixture_populate(f);
    run_to(f, 3 * SECOND);
    world_fail_node(f->world, NTH(1));
    CHECK_INT(world_lease_renewed(f->world, NTH(1)), -2 * SECOND);
    CHECK_BEGINS(f, 40 * SECOND, node_has_taint(node_at(f, 1), TAINT_UNREACHABLE));
    run_to(f, 61 * SECOND);
    world_recover_node(f->world, NTH(1));
    CU_ASSERT_TRUE(node_is_ready(node_at(f, 1)));
    CHECK_BEGINS(f, 65 * SECOND, node_at(f, 1)->spec.taints == 0);
}

TEST(nodes_that_failed_before_the_start_have_served_that_time) {
    Fixture *f = production_fixture(5, 5);
    fixture_populate(f);
    world_fail_node_since(f->world, NTH(1), -4 * MINUTE);
    world_fail_node_since(f->world, NTH(2), -4 * MINUTE);
    CHECK_INT(stamp_time(node_at(f, 1)->status.conditions.ready_since), -200 * SECOND);
    CHECK_BEGINS(f, 100 * SECOND, is_terminating(f, 1) && is_terminating(f, 2));
}

TEST(a_silent_kubelet_is_given_pods_but_starts_them_only_on_its_return) {
    Fixture *f = production_fixture(1, 0);
    fixture_populate(f);
    world_fail_node(f->world, NTH(1));
    world_scale_workload(f->world, 0, 1);
    run_to(f, 30 * SECOND);
    CHECK_INT(pods_on(f, 1), 1);
    world_recover_node(f->world, NTH(1));
    CHECK_BEGINS(f, 40 * SECOND, pod_at(f, 1)->status.ready);
}

TEST(a_kubelet_s_own_not_ready_leaves_its_pods_ready_until_they_are_evicted) {
    Fixture *f = production_fixture(2, 1);
    f->spec.world.not_ready_seconds = 120;
    fixture_populate(f);
    set_condition(f, NTH(1), CONDITION_READY, STATUS_FALSE);
    CHECK_INT(node_at(f, 1)->spec.taints, TAINT_BIT(TAINT_NOT_READY));
    CHECK_BEGINS(f, 2 * MINUTE, !pod_at(f, 1)->status.ready);
}

TEST(conditions_give_taints) {
    static const struct {
        ConditionType type;
        Taint taint;
    } pairs[] = {{CONDITION_DISK_PRESSURE, TAINT_DISK_PRESSURE},
                 {CONDITION_NETWORK_UNAVAILABLE, TAINT_NETWORK_UNAVAILABLE},
                 {CONDITION_FIRST_CUSTOM, TAINT_PID_PRESSURE},
                 {CONDITION_FIRST_CUSTOM + 1, TAINT_MEMORY_PRESSURE}};
    Fixture *f = production_fixture(1, 0);
    f->spec.condition_types[CONDITION_FIRST_CUSTOM] = "PIDPressure";
    f->spec.condition_types[CONDITION_FIRST_CUSTOM + 1] = "MemoryPressure";
    fixture_populate(f);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        set_condition(f, NTH(1), pairs[i].type, STATUS_TRUE);
        CHECK_INT(node_at(f, 1)->spec.taints, TAINT_BIT(pairs[i].taint));
        set_condition(f, NTH(1), pairs[i].type, STATUS_FALSE);
    }
}

TEST(a_new_node_opens_after_a_moment_or_under_gardener_with_its_critical_components) {
    for (int gardener = 0; gardener < 2; gardener++) {
        Fixture *f = production_fixture(0, 1);
        f->policy.defaults = gardener ? DEFAULTS_GARDENER : DEFAULTS_BINARY;
        fixture_populate(f);
        call_cloud(f, cloud_create_machine, NTH(1));
        CHECK_BEGINS(f, gardener ? 100 * SECOND : 80200, pod_is_bound(pod_at(f, 1)));
    }
}

TEST(without_the_controller_manager_nothing_answers_and_its_clocks_start_anew) {
    Fixture *f = production_fixture(5, 3);
    f->workloads[0].budget_type = BUDGET_MIN_AVAILABLE;
    fixture_populate(f);
    world_fail_node(f->world, NTH(1));
    run_to(f, MINUTE);
    world_scale_controller_manager(f->world, false);
    world_fail_node(f->world, NTH(2));
    request(f, VERB_DELETE, KIND_POD, NTH(3));
    run_to(f, HOUR);
    CU_ASSERT_TRUE(pod_at(f, 4) == NULL && node_is_ready(node_at(f, 2)));
    CHECK_INT(first_workload(f)->status.budget.healthy, 2);
    world_scale_controller_manager(f->world, true);
    CU_ASSERT_TRUE(pod_at(f, 4) != NULL);
    CHECK_BEGINS(f, HOUR, first_workload(f)->status.budget.healthy == 1);
    CHECK_BEGINS(f, HOUR + 45 * SECOND, !node_is_ready(node_at(f, 2)));
    CHECK_BEGINS(f, HOUR + 5 * MINUTE, is_terminating(f, 1));
}

TEST(a_returning_kubelet_starts_a_pod_whose_volume_is_there) {
    Fixture *f = stateful_set(0);
    world_fail_node(f->world, NTH(1));
    world_scale_workload(f->world, 0, 1);
    run_to(f, 30 * SECOND);
    world_recover_node(f->world, NTH(1));
    CHECK_BEGINS(f, 40 * SECOND, pod_at(f, 1)->status.ready);
}

TEST(nodes_that_turn_not_ready_at_the_very_start_take_turns) {
    Fixture *f = production_fixture(5, 5);
    fixture_populate(f);
    set_condition(f, NTH(1), CONDITION_READY, STATUS_FALSE);
    set_condition(f, NTH(2), CONDITION_READY, STATUS_FALSE);
    CHECK_BEGINS(f, 300 * SECOND, is_terminating(f, 1));
    CHECK_BEGINS(f, 310 * SECOND, is_terminating(f, 2));
}
