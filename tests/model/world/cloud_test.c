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
    cloud_fault_in(world_cloud(f->world), WHOLE_CLOUD, VERB_CLOUD_STATUS, CLOUD_INTERNAL, MINUTE);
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
    world_join_fault_in(f->world, WHOLE_CLOUD, SECOND);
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
    f->pools[0].node.zone = cluster_spec_zone(&f->spec, "a");
    f->pools[1].node.zone = cluster_spec_zone(&f->spec, "b");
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

TEST(a_fault_strikes_only_its_pool_or_zone) {
    Fixture *f = fixture(0, 0);
    f->spec.pool_count = 3;
    Zone zone = f->pools[1].node.zone = cluster_spec_zone(&f->spec, "b");
    fixture_populate(f);
    cloud_fault_in(world_cloud(f->world), (CloudScope){NAME_ANY, zone}, VERB_CLOUD_CREATE,
                   CLOUD_ABORTED, HOUR);
    world_join_fault_in(f->world, (CloudScope){2, NO_ZONE}, HOUR);
    const CloudCode *codes[3];
    for (uint32_t pool = 0; pool < 3; pool++)
        codes[pool] = call_cloud(f, cloud_create_machine, (Name){pool, 1});
    run_to(f, HOUR);
    CU_ASSERT_TRUE(*codes[0] == CLOUD_OK && *codes[1] == CLOUD_ABORTED && *codes[2] == CLOUD_OK);
    CU_ASSERT_TRUE(node_at(f, 1) != NULL && f->api.truth.counts[KIND_NODE] == 1);
}

TEST(a_changed_quota_holds_from_then_on) {
    Fixture *f = fixture(1, 0);
    fixture_populate(f);
    world_set_quota(f->world, 0, 1);
    const CloudCode *refused = call_cloud(f, cloud_create_machine, NTH(2));
    CHECK_BEGINS(f, 0, *refused == CLOUD_RESOURCE_EXHAUSTED);
    world_set_quota(f->world, 0, UNSET);
    call_cloud(f, cloud_create_machine, NTH(2));
    CHECK_BEGINS(f, 1, has_vm(f, 2));
}

TEST(a_vm_from_before_the_start_joins_in_the_time_that_is_left) {
    Fixture *f = fixture(0, 0);
    fixture_populate(f);
    world_add_vm(f->world, NTH(1), -50 * SECOND);
    CHECK_BEGINS(f, 30 * SECOND, node_at(f, 1) != NULL);
}

// When each of a few nodes joins, with a nodeJoinTime of 1m..3m.
static void join_times(uint64_t seed, Time times[8]) {
    Fixture *f = fixture(0, 0);
    f->spec.world.vm_create_time = 0;
    f->spec.world.node_join_time = 3 * MINUTE;
    f->spec.world.node_join_time_range = 2 * MINUTE;
    f->seed = seed;
    fixture_populate(f);
    for (uint32_t i = 0; i < 8; i++)
        call_cloud(f, cloud_create_machine, NTH(i + 1));
    run_to(f, HOUR);
    for (uint32_t i = 0; i < 8; i++)
        times[i] = stamp_time(node_at(f, i + 1)->meta.created);
}

TEST(a_range_gives_its_middle_or_with_a_seed_each_object_its_own_time) {
    Time plain[8], drawn[8], again[8], least = FOREVER, most = 0;
    join_times(0, plain);
    join_times(5, drawn);
    join_times(5, again);
    for (size_t i = 0; i < 8; i++) {
        CHECK_INT(plain[i], 2 * MINUTE);
        CHECK_INT(drawn[i], again[i]);
        least = LESSER(least, drawn[i]);
        most = GREATER(most, drawn[i]);
    }
    CU_ASSERT_TRUE(MINUTE <= least && least < 2 * MINUTE && 2 * MINUTE < most &&
                   most <= 3 * MINUTE);
}
