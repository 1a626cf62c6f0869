#include "tests/model/world/fixture.h"

TEST(an_evicted_pod_is_replaced_at_once_and_goes_within_its_grace_period) {
    Fixture *f = fixture(2, 1);
    f->workloads[0].pod.shutdown_time = MINUTE;
    fixture_populate(f);
    CHECK_INT(evict(f, 1), API_OK);
    CHECK_INT(pod_at(f, 1)->meta.deleter, ACTOR_MACHINE);
    CHECK_INT(pod_at(f, 2)->spec.node.number, 2);
    CHECK_BEGINS(f, 10 * SECOND, first_workload(f)->status.ready == 1);
    CHECK_BEGINS(f, 30 * SECOND, pod_at(f, 1) == NULL);
}

TEST(scaling_in_takes_unscheduled_pods_and_then_the_newest) {
    Fixture *f = fixture(1, 130);
    fixture_populate(f);
    CHECK_INT(first_workload(f)->status.pending, 20);
    world_scale_workload(f->world, 0, 115);
    CU_ASSERT_TRUE(pod_at(f, 115) != NULL && pod_at(f, 116) == NULL);
    world_scale_workload(f->world, 0, 60);
    CHECK_INT(first_workload(f)->status.pending, 0);
    CU_ASSERT_TRUE(pod_at(f, 60)->status.ready && pod_at(f, 61)->meta.deleted != NO_STAMP);
}

static Fixture *with_budget(int32_t pods, BudgetType type, IntOrPercent amount) {
    Fixture *f = fixture(3, pods);
    f->workloads[0].budget_type = type;
    f->workloads[0].budget = amount;
    return f;
}

TEST(budgets_round_percentages_up) {
    Fixture *f = with_budget(5, BUDGET_MIN_AVAILABLE, (IntOrPercent){50, true});
    fixture_populate(f);
    CHECK_INT(first_workload(f)->status.budget.allowed, 2);
    f = with_budget(5, BUDGET_MAX_UNAVAILABLE, (IntOrPercent){50, true});
    fixture_populate(f);
    CHECK_INT(first_workload(f)->status.budget.allowed, 3);
}

TEST(a_budget_s_status_counts_replicas_and_ready_pods) {
    Fixture *f = with_budget(3, BUDGET_MAX_UNAVAILABLE, (IntOrPercent){.value = 5});
    fixture_populate(f);
    evict(f, 1);
    BudgetStatus budget = first_workload(f)->status.budget;
    CU_ASSERT_TRUE(budget.expected == 3 && budget.healthy == 2);
    CU_ASSERT_TRUE(budget.wanted_healthy == 0 && budget.allowed == 2);
    f = with_budget(3, BUDGET_MIN_AVAILABLE, (IntOrPercent){.value = 5});
    fixture_populate(f);
    CHECK_INT(first_workload(f)->status.budget.allowed, 0);
    f = with_budget(3, BUDGET_NONE, (IntOrPercent){.value = 0});
    fixture_populate(f);
    budget = first_workload(f)->status.budget;
    CU_ASSERT_TRUE(budget.expected == 0 && budget.healthy == 0 && budget.allowed == 0);
}

TEST(an_eviction_s_grace_period_replaces_the_pod_s) {
    Fixture *f = fixture(1, 1);
    fixture_populate(f);
    api_serve(&f->api, &(Request){.name = NTH(1),
                                  .actor = ACTOR_AUTOSCALER,
                                  .verb = VERB_EVICT,
                                  .kind = KIND_POD,
                                  .grace_period = 3 * SECOND});
    CHECK_BEGINS(f, 3 * SECOND, pod_at(f, 1) == NULL);
}

TEST(a_budget_guards_ready_pods_and_unready_ones_only_when_short) {
    Fixture *f = with_budget(3, BUDGET_MIN_AVAILABLE, (IntOrPercent){.value = 2});
    fixture_populate(f);
    CHECK_INT(evict(f, 1), API_OK);
    CHECK_INT(evict(f, 2), API_TOO_MANY_REQUESTS);
    CHECK_INT(evict(f, 4), API_OK);
    request(f, VERB_DELETE, KIND_POD, NTH(2));
    CHECK_INT(evict(f, 5), API_TOO_MANY_REQUESTS);
    CHECK_INT(evict(f, 1), API_OK);
}

TEST(a_lagging_budget_shows_the_eviction_before_the_lost_pod) {
    Fixture *f = with_budget(3, BUDGET_MIN_AVAILABLE, (IntOrPercent){.value = 2});
    f->spec.world.lagging_budget_status = true;
    fixture_populate(f);
    const BudgetStatus *budget = &first_workload(f)->status.budget;
    CHECK_INT(evict(f, 1), API_OK);
    CHECK_INT(evict(f, 2), API_TOO_MANY_REQUESTS);
    CU_ASSERT_TRUE(budget->healthy == 3 && budget->allowed == 0 && budget->disrupted == 1);
    CHECK_BEGINS(f, 30, budget->healthy == 2 && budget->disrupted == 0);
    CHECK_BEGINS(f, 10030, budget->allowed == 1);
}

TEST(a_daemon_set_follows_the_nodes_whatever_their_state) {
    Fixture *f = fixture(2, 0);
    f->workloads[0].pod.daemon_set = true;
    fixture_populate(f);
    CHECK_INT(first_workload(f)->status.ready, 2);
    CU_ASSERT_FALSE(world_scale_workload(f->world, 0, 5));
    set_cordon(f, NTH(1), true);
    evict(f, 1);
    world_fail_node(f->world, NTH(2));
    call_cloud(f, cloud_create_machine, NTH(3));
    CHECK_BEGINS(f, 20 * SECOND, pod_at(f, 3) != NULL);
    run_to(f, HOUR);
    CHECK_INT(pod_at(f, 2)->meta.deleted, NO_STAMP);
    CU_ASSERT_TRUE(pods_on(f, 1) == 1 && pods_on(f, 3) == 1);
    request(f, VERB_DELETE, KIND_NODE, NTH(3));
    CHECK_INT(first_workload(f)->spec.replicas, 2);
    CHECK_INT(f->api.truth.counts[KIND_POD], 2);
}

static Fixture *with_volume(void) {
    Fixture *f = fixture(2, 1);
    f->workloads[0].pod.has_volume = true;
    fixture_populate(f);
    set_cordon(f, NTH(1), true);
    return f;
}

static uint32_t volumes_on(const Fixture *f, uint32_t node) {
    return node_at(f, node)->status.volumes_attached;
}

TEST(a_replacement_starts_when_its_volume_has_followed) {
    Fixture *f = with_volume();
    evict(f, 1);
    CHECK_INT(pod_at(f, 2)->spec.volume, pod_at(f, 1)->spec.volume);
    CHECK_BEGINS(f, 30 * SECOND, volumes_on(f, 1) == 0);
    CHECK_BEGINS(f, 40 * SECOND, volumes_on(f, 2) == 1);
    CHECK_BEGINS(f, 50 * SECOND, pod_at(f, 2)->status.ready);
    CHECK_INT(f->api.truth.counts[KIND_VOLUME], 1);
}

TEST(a_replacement_does_not_take_a_volume_left_from_scaling_in) {
    Fixture *f = with_volume();
    world_scale_workload(f->world, 0, 2);
    evict(f, 1);
    world_scale_workload(f->world, 0, 1);
    evict(f, 2);
    CHECK_INT(pod_at(f, 4)->spec.volume, pod_at(f, 2)->spec.volume);
}

static Fixture *with_stuck_volume(void) {
    Fixture *f = with_volume();
    world_fail_node(f->world, NTH(1));
    request(f, VERB_DELETE, KIND_POD, NTH(1));
    run_to(f, MINUTE);
    return f;
}

TEST(a_volume_that_cannot_be_unmounted_waits_six_minutes_or_for_the_kubelet) {
    Fixture *f = with_stuck_volume();
    CHECK_BEGINS(f, 370 * SECOND, volumes_on(f, 1) == 0);
    f = with_stuck_volume();
    world_recover_node(f->world, NTH(1));
    CHECK_BEGINS(f, 70 * SECOND, volumes_on(f, 1) == 0);
}

TEST(deleting_an_attachment_forces_the_detach) {
    Fixture *f = with_stuck_volume();
    CHECK_INT(request(f, VERB_DELETE, KIND_VOLUME, NTH(1)), API_OK);
    CU_ASSERT_TRUE(store_volume(&f->api.truth, NTH(1))->status.detaching);
    run_to(f, 65 * SECOND);
    CHECK_INT(request(f, VERB_DELETE, KIND_VOLUME, NTH(1)), API_OK); // and does not start anew
    CHECK_BEGINS(f, 70 * SECOND, volumes_on(f, 1) == 0);
    CHECK_INT(request(f, VERB_DELETE, KIND_VOLUME, NTH(1)), API_NOT_FOUND);
    CHECK_BEGINS(f, 90 * SECOND, first_workload(f)->status.ready == 1);
}
