#include <stdlib.h>

#include "tests/model/world/fixture.h"

TEST(a_silent_node_turns_unknown_and_later_loses_its_pods) {
    Fixture *f = fixture(2, 2);
    fixture_populate(f);
    world_fail_node(f->world, NTH(1));
    CHECK_BEGINS(f, 40 * SECOND, node_has_taint(node_at(f, 1), TAINT_UNREACHABLE));
    CHECK_INT(first_workload(f)->status.ready, 1);
    CHECK_BEGINS(f, 340 * SECOND, is_terminating(f, 1));
    CHECK_BEGINS(f, 350 * SECOND, first_workload(f)->status.ready == 2);
    run_to(f, HOUR);
    CHECK_INT(pods_on(f, 1), 1);
    world_recover_node(f->world, NTH(1));
    CHECK_INT(pods_on(f, 1), 0);
    CHECK_INT(node_at(f, 1)->spec.taints, 0);
}

TEST(a_returning_kubelet_leaves_a_pod_its_shutdown_time) {
    Fixture *f = fixture(1, 1);
    fixture_populate(f);
    world_fail_node(f->world, NTH(1));
    evict(f, 1);
    run_to(f, 5 * SECOND);
    world_recover_node(f->world, NTH(1));
    CHECK_BEGINS(f, 20 * SECOND, pod_at(f, 1) == NULL);
}

TEST(a_node_without_a_vm_does_not_recover) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    world_lose_vm(f->world, NTH(1));
    run_to(f, MINUTE);
    world_recover_node(f->world, NTH(1));
    run_to(f, HOUR);
    CU_ASSERT_FALSE(node_is_ready(node_at(f, 1)));
}

TEST(pods_survive_a_reboot) {
    Fixture *f = fixture(1, 1);
    fixture_populate(f);
    world_reboot_node(f->world, ACTOR_DAEMON, NTH(1));
    CHECK_BEGINS(f, 40 * SECOND, !pod_at(f, 1)->status.ready);
    CHECK_BEGINS(f, 2 * MINUTE, pod_at(f, 1)->status.ready);
    CU_ASSERT_FALSE(node_at(f, 1)->status.rebooting);
}

TEST(the_cloud_controller_deletes_only_a_not_ready_node_without_a_vm) {
    Fixture *f = fixture(3, 0);
    f->spec.world.cloud_controller_manager = true;
    fixture_populate(f);
    run_to(f, SECOND);
    world_lose_vm(f->world, NTH(1));
    world_fail_node(f->world, NTH(2));
    CHECK_BEGINS(f, 45 * SECOND, node_at(f, 1)->meta.deleted != NO_STAMP);
    run_to(f, HOUR + SECOND);
    world_lose_vm(f->world, NTH(2));
    CHECK_BEGINS(f, HOUR + 5 * SECOND, node_at(f, 2)->meta.deleted != NO_STAMP);
}

// Every node has one pod, and `failed` of them fail at once.
static Fixture *mass_failure(int32_t nodes, uint32_t failed) {
    Fixture *f = fixture(nodes, nodes);
    f->spec.world.mass_failure_protection = true;
    fixture_populate(f);
    for (uint32_t number = 1; number <= failed; number++)
        world_fail_node(f->world, NTH(number));
    return f;
}

TEST(taint_evictions_are_paced_by_the_share_of_failed_nodes) {
    static const struct {
        int32_t nodes;
        uint32_t failed;
        Duration apart;
    } cases[] = {{3, 2, 10 * SECOND}, {20, 10, 10 * SECOND}, {51, 29, 100 * SECOND}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fixture *f = mass_failure(cases[i].nodes, cases[i].failed);
        CHECK_BEGINS(f, 340 * SECOND, is_terminating(f, 1));
        CHECK_BEGINS(f, 340 * SECOND + cases[i].apart, is_terminating(f, 2));
    }
}

TEST(a_small_zone_that_is_mostly_down_loses_only_its_first_node_until_it_mends) {
    Fixture *f = mass_failure(20, 11);
    CHECK_BEGINS(f, 340 * SECOND, is_terminating(f, 1));
    run_to(f, HOUR);
    world_recover_node(f->world, NTH(11));
    CHECK_BEGINS(f, HOUR + 315 * SECOND, is_terminating(f, 2));
}

TEST(the_loss_of_the_last_node_calls_off_evictions) {
    Fixture *f = mass_failure(2, 1);
    run_to(f, MINUTE);
    world_fail_node(f->world, NTH(2));
    run_to(f, HOUR);
    world_recover_node(f->world, NTH(2));
    CHECK_BEGINS(f, HOUR + 315 * SECOND, is_terminating(f, 1));
}

TEST(a_lost_zone_is_emptied_while_another_lives) {
    Fixture *f = fixture(4, 4);
    f->spec.world.mass_failure_protection = true;
    f->spec.pool_count = 2;
    f->pools[0].node.zone = cluster_spec_zone(&f->spec, "a");
    f->pools[1].replicas = 1;
    fixture_populate(f);
    world_zone_outage(f->world, "a", HOUR);
    CHECK_BEGINS(f, 375 * SECOND, is_terminating(f, 4));
}

static int failed_nodes(const Fixture *f) {
    int failed = 0;
    FOR_EACH_OBJECT (Node, node, &f->api.truth)
        failed += !node_is_ready(node);
    return failed;
}

// 1 - exp(-t / mean), within four standard deviations.
TEST(random_failures_are_exponential) {
    Fixture *f = fixture(4000, 0);
    f->spec.world.mean_node_lifetime = 10 * DAY;
    fixture_populate(f);
    run_to(f, DAY);
    CU_ASSERT_TRUE(abs(failed_nodes(f) - 381) < 75);
    run_to(f, 10 * DAY);
    CU_ASSERT_TRUE(abs(failed_nodes(f) - 2528) < 122);
    run_to(f, 30 * DAY);
    CU_ASSERT_TRUE(abs(failed_nodes(f) - 3801) < 55);
}

static Time first_failure(int32_t nodes, uint64_t seed) {
    Fixture *f = fixture(nodes, 0);
    f->spec.pool_count = 2;
    f->pools[1].replicas = 1;
    f->spec.world.mean_node_lifetime = HOUR;
    f->seed = seed;
    fixture_populate(f);
    while (!table_has(world_silent_kubelets(f->world), (Name){1, 1}))
        run_to(f, f->sim->now + MINUTE);
    return world_lease_renewed(f->world, (Name){1, 1});
}

TEST(a_node_s_lifetime_depends_on_the_seed_and_not_on_other_nodes) {
    CHECK_INT(first_failure(1, 3), first_failure(9, 3));
    CU_ASSERT_TRUE(first_failure(1, 3) != first_failure(1, 4));
}

TEST(random_failures_can_be_stopped) {
    Fixture *f = fixture(20, 0);
    f->spec.world.mean_node_lifetime = HOUR;
    fixture_populate(f);
    world_stop_random_failures(f->world);
    world_recover_node(f->world, NTH(1));
    run_to(f, DAY);
    CHECK_INT(failed_nodes(f), 0);
}

static void offer_update(Fixture *f, uint32_t number) {
    Node node = *node_at(f, number);
    condition_set_in_place(&node.status.conditions, IN_PLACE_READY, stamp_at(f->sim->now));
    api_put(&f->api, ACTOR_MACHINE, &node.meta);
}

TEST(the_node_agent_answers_as_faults_order) {
    Fixture *f = fixture(3, 0);
    fixture_populate(f);
    world_in_place_fault(f->world, IN_PLACE_FAULT_HANGS, SECOND);
    offer_update(f, 1);
    run_to(f, SECOND);
    world_in_place_fault(f->world, IN_PLACE_FAULT_FAILS, SECOND);
    offer_update(f, 2);
    run_to(f, 2 * SECOND);
    offer_update(f, 3);
    set_cordon(f, NTH(1), true);
    CHECK_BEGINS(f, 121 * SECOND, node_at(f, 2)->labels.update_result == UPDATE_RESULT_FAILED);
    CHECK_BEGINS(f, 122 * SECOND, node_at(f, 3)->labels.update_result == UPDATE_RESULT_SUCCESSFUL);
    run_to(f, DAY);
    CHECK_INT(node_at(f, 1)->labels.update_result, UPDATE_RESULT_NONE);
}

TEST(gardener_needs_a_live_kubelet) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    offer_update(f, 1);
    set_taint(f, NTH(1), TAINT_CRITICAL_COMPONENTS, true);
    world_fail_node(f->world, NTH(1));
    run_to(f, HOUR);
    world_recover_node(f->world, NTH(1));
    CHECK_BEGINS(f, HOUR + 5 * SECOND, node_at(f, 1)->spec.taints == 0);
    CHECK_BEGINS(f, HOUR + 2 * MINUTE, node_at(f, 1)->labels.update_result != UPDATE_RESULT_NONE);
}

// MonitorNodes judges the node as it is at the pass.
TEST(the_cloud_controller_spares_a_node_that_is_ready_again_by_its_pass) {
    Fixture *f = fixture(2, 0);
    f->spec.world.cloud_controller_manager = true;
    fixture_populate(f);
    run_to(f, SECOND);
    world_lose_vm(f->world, NTH(1));
    run_to(f, 43 * SECOND);
    CU_ASSERT_FALSE(node_is_ready(node_at(f, 1)));
    set_condition(f, NTH(1), CONDITION_READY, STATUS_TRUE);
    run_to(f, 46 * SECOND);
    CHECK_INT(node_at(f, 1)->meta.deleted, NO_STAMP);
}
