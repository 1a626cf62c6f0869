#include "tests/model/world/fixture.h"

static bool has_vm(const Fixture *f, uint32_t number) {
    return store_vm(&f->api.truth, NTH(number)) != NULL;
}

TEST(a_vm_exists_from_the_start_of_its_creation_and_joins_bare) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    const CloudCode *code = call_cloud(f, cloud_create_machine, NTH(2));
    CHECK_BEGINS(f, 0, has_vm(f, 2));
    CHECK_BEGINS(f, 20 * SECOND, *code == CLOUD_OK);
    CHECK_BEGINS(f, 80 * SECOND, node_at(f, 2) != NULL);
    CU_ASSERT_TRUE(node_is_ready(node_at(f, 2)));
    CU_ASSERT_FALSE(node_at(f, 2)->meta.finalizer || node_at(f, 2)->labels.has_machine_name);
    CU_ASSERT_TRUE(node_at(f, 1)->meta.finalizer && node_at(f, 1)->labels.has_machine_name);
}

TEST(calls_complete_after_their_caller_dies) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    call_cloud(f, cloud_delete_machine, NTH(1));
    call_cloud(f, cloud_create_machine, NTH(2));
    run_to(f, SECOND);
    task_group_kill(f->sim, &f->tasks);
    CHECK_BEGINS(f, 30 * SECOND, !has_vm(f, 1));
    CHECK_BEGINS(f, 70 * SECOND, !node_is_ready(node_at(f, 1)));
    CHECK_BEGINS(f, 80 * SECOND, node_at(f, 2) != NULL);
}

TEST(an_absent_vm_is_not_found_at_once) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    const CloudCode *deletion = call_cloud(f, cloud_delete_machine, NTH(2));
    const CloudCode *status = call_cloud(f, cloud_machine_status, NTH(2));
    CHECK_BEGINS(f, 0, *deletion == CLOUD_NOT_FOUND && *status == CLOUD_NOT_FOUND);
}

TEST(a_fault_covers_one_call_from_its_start_to_before_its_end) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    cloud_fault(world_cloud(f->world), VERB_CLOUD_STATUS, CLOUD_INTERNAL, MINUTE);
    const CloudCode *inside = call_cloud(f, cloud_machine_status, NTH(1));
    const CloudCode *other = call_cloud(f, cloud_create_machine, NTH(2));
    run_to(f, MINUTE);
    const CloudCode *after = call_cloud(f, cloud_machine_status, NTH(1));
    run_to(f, HOUR);
    CHECK_INT(*inside, CLOUD_INTERNAL);
    CHECK_INT(*other, CLOUD_OK);
    CHECK_INT(*after, CLOUD_OK);
}

TEST(the_quota_counts_orphans_and_frees_with_a_vm) {
    Fixture *f = fixture(1, 0);
    f->pools[0].vm_quota = 2;
    fixture_populate(f);
    world_orphan_vm(f->world, 0, (Name){1, 1});
    const CloudCode *refused = call_cloud(f, cloud_create_machine, NTH(2));
    CHECK_BEGINS(f, 0, *refused == CLOUD_RESOURCE_EXHAUSTED);
    CU_ASSERT_TRUE(world_lose_vm(f->world, (Name){1, 1}));
    call_cloud(f, cloud_create_machine, NTH(2));
    CHECK_BEGINS(f, 1, has_vm(f, 2));
}

TEST(a_vm_does_not_join_after_a_join_fault_or_its_loss) {
    Fixture *f = fixture(0, 0);
    fixture_populate(f);
    world_join_fault(f->world, SECOND);
    call_cloud(f, cloud_create_machine, NTH(1));
    run_to(f, SECOND);
    call_cloud(f, cloud_create_machine, NTH(2));
    call_cloud(f, cloud_create_machine, NTH(3));
    run_to(f, MINUTE);
    world_lose_vm(f->world, NTH(2));
    run_to(f, HOUR);
    CU_ASSERT_TRUE(node_at(f, 1) == NULL && node_at(f, 2) == NULL && node_at(f, 3) != NULL);
}

TEST(without_a_target_cluster_there_are_only_vms) {
    Fixture *f = fixture(1, 0);
    f->policy.flags[FLAG_TARGET_KUBECONFIG] = TARGET_NONE;
    fixture_populate(f);
    call_cloud(f, cloud_create_machine, NTH(2));
    run_to(f, HOUR);
    CHECK_INT(f->api.truth.counts[KIND_VM], 2);
    CHECK_INT(f->api.truth.counts[KIND_NODE], 0);
}

TEST(a_zone_outage_silences_its_nodes_and_holds_up_new_ones) {
    Fixture *f = fixture(2, 0);
    f->spec.pool_count = 2;
    f->pools[0].zone = "a";
    f->pools[1].zone = "b";
    f->pools[1].replicas = 1;
    fixture_populate(f);
    call_cloud(f, cloud_create_machine, NTH(3));
    run_to(f, SECOND);
    CU_ASSERT_FALSE(world_zone_outage(f->world, "c", MINUTE));
    CU_ASSERT_TRUE(world_zone_outage(f->world, "a", 299 * SECOND));
    world_fail_node(f->world, NTH(2));
    const CloudCode *refused = call_cloud(f, cloud_create_machine, NTH(4));
    CHECK_BEGINS(f, 41 * SECOND, !node_is_ready(node_at(f, 1)));
    CHECK_INT(*refused, CLOUD_UNAVAILABLE);
    CU_ASSERT_TRUE(node_is_ready(store_node(&f->api.truth, (Name){1, 1})));
    CHECK_BEGINS(f, 5 * MINUTE, node_is_ready(node_at(f, 1)) || node_at(f, 3) != NULL);
    CU_ASSERT_TRUE(node_is_ready(node_at(f, 1)) && node_at(f, 3) != NULL);
    CU_ASSERT_FALSE(node_is_ready(node_at(f, 2)));
}
