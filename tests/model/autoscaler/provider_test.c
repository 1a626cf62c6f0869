// cloudprovider/mcm
#include "model/autoscaler/provider.h"

#include "model/autoscaler/steps.h"
#include "model/autoscaler/writes.h"
#include "tests/model/autoscaler/rig.h"

static const Name pool = {0, 0}, first = {0, 1}, second = {0, 2};

static Rig *two_nodes(Profile generation) {
    Rig *rig = rig_new(generation);
    rig_pool(rig, 2, 1000);
    rig_node(rig, 0);
    rig_node(rig, 0);
    return rig;
}

static ApiError delete_node(Autoscaler *autoscaler, Name name) {
    const Node *cached = store_node(&autoscaler->process.cache, name);
    Node node = cached != NULL ? *cached : (Node){0};
    return provider_delete_nodes(autoscaler, (Victims){&name, 1, cached != NULL ? &node : NULL});
}

static ApiError refresh(Autoscaler *autoscaler, Name name) {
    return provider_refresh(autoscaler);
}

static ApiError grow_by_one(Autoscaler *autoscaler, Name name) {
    return provider_increase_size(autoscaler, name.owner, 1);
}

static int32_t priority_of(const Rig *rig, Name machine) {
    return store_machine(&rig->api.truth, machine)->annotations.priority;
}

static SharedAnnotations annotations_of(const Rig *rig) {
    return store_pool(&rig->api.truth, pool)->annotations.shared;
}

static void check_deletion(Rig *rig, Name victim, ApiError result, int32_t replicas,
                           int32_t priority) {
    CHECK_INT(rig_call(rig, delete_node, victim), result);
    CHECK_INT(rig_replicas(rig, 0), replicas);
    CHECK_INT(priority_of(rig, victim), priority);
}

// TestDeleteNodes, "should scale down machine deployment to remove a node"
TEST(a_deletion_marks_its_machine_and_lowers_replicas) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN1);
    check_deletion(rig, first, API_OK, 1, 1);
    CHECK_INT(priority_of(rig, second), 3);
}

// TestDeleteNodes, "... to remove a placeholder node"
TEST(a_placeholder_can_be_deleted) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
    check_deletion(rig, rig_machine(rig, rig_pool(rig, 1, 1000)), API_OK, 0, 1);
}

// TestDeleteNodes, "... when it is under rolling update"
TEST(a_rollout_refuses_deletions_but_not_growth) {
    for (Profile generation = PROFILE_GEN1; generation <= PROFILE_GEN3; generation++) {
        g_autoptr(Rig) rig = two_nodes(generation);
        RIG_EDIT(rig, Pool, pool, it.status.progress = PROGRESS_SET_UPDATED);
        check_deletion(rig, first, API_OTHER, 2, 3);
        CHECK_INT(rig_call(rig, grow_by_one, pool), API_OK);
        CHECK_INT(rig_replicas(rig, 0), 3);
    }
}

// TestDeleteNodes, "... update call times out and should reset priority"
TEST(a_failed_deletion_takes_its_mark_back) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN1);
    rig_fail(rig, VERB_UPDATE, KIND_POOL, API_INTERNAL, INT32_MAX);
    check_deletion(rig, first, API_INTERNAL, 2, 3);
}

// TestDeleteNodes, "... update call fails but passes within the timeout period"
TEST(a_deletion_outlasts_two_errors) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN1);
    rig_fail(rig, VERB_UPDATE, KIND_POOL, API_INTERNAL, 2);
    check_deletion(rig, first, API_OK, 1, 1);
}

// TestDeleteNodes, "... already in terminating state" and "... already in failed state"
TEST(machines_that_are_leaving_cost_no_replica) {
    for (Profile generation = PROFILE_GEN1; generation <= PROFILE_GEN3; generation++) {
        g_autoptr(Rig) rig = two_nodes(generation);
        RIG_EDIT(rig, Machine, first, it.meta.deleted = STAMP_AT_START);
        RIG_EDIT(rig, Machine, second, it.status.phase = PHASE_FAILED);
        check_deletion(rig, first, API_OK, 2, 3);
        check_deletion(rig, second, API_OK, 2, 3);
    }
}

// TestDeleteNodes, "should not scale down a machine deployment below the minimum"
TEST(the_minimum_refuses_a_deletion) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
    Name node = rig_node(rig, rig_pool(rig, 1, 1000));
    rig->pools[0].min = 1;
    check_deletion(rig, node, API_OTHER, 1, 3);
}

// TestDeleteNodes, "... if priority of the targeted machine cannot be updated to 1"
TEST(no_mark_means_no_scale_down) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN1);
    rig_fail(rig, VERB_UPDATE, KIND_MACHINE, API_INTERNAL, INT32_MAX);
    check_deletion(rig, first, API_INTERNAL, 2, 3);
}

static Rig *one_marked_machine(int32_t replicas) {
    Rig *rig = rig_new(PROFILE_GEN1);
    rig_node(rig, rig_pool(rig, replicas, 1000));
    RIG_EDIT(rig, Machine, first, machine_set_priority(&it, 1));
    return rig;
}

static void check_refresh(Rig *rig, ApiError result, int32_t priority) {
    CHECK_INT(rig_call(rig, refresh, pool), result);
    CHECK_INT(priority_of(rig, first), priority);
}

// TestRefresh, "should return an error if MCM has zero available replicas"
TEST(refresh_fails_while_mcm_is_down) {
    g_autoptr(Rig) rig = one_marked_machine(1);
    rig->api.processes[PROCESS_MCM] = &(Process){.state = PROCESS_DOWN};
    check_refresh(rig, API_OTHER, 1);
}

// TestRefresh, "should reset priority ... even if ToBeDeletedTaint is present"
TEST(refresh_unmarks_a_needed_machine_whatever_its_taint) {
    g_autoptr(Rig) rig = one_marked_machine(1);
    rig_set_taint(rig, first, TAINT_TO_BE_DELETED);
    check_refresh(rig, API_OK, 3);
}

// TestRefresh, "should NOT skip paused machine deployment"
TEST(refresh_takes_a_pause_for_no_rollout) {
    g_autoptr(Rig) rig = one_marked_machine(1);
    RIG_EDIT(rig, Pool, pool, it.status.progress = PROGRESS_PAUSED);
    check_refresh(rig, API_OK, 3);
}

// TestRefresh, "should ignore terminating/failed machines ..."
TEST(refresh_leaves_a_failed_machine_marked) {
    g_autoptr(Rig) rig = one_marked_machine(1);
    RIG_EDIT(rig, Machine, first, it.status.phase = PHASE_FAILED);
    check_refresh(rig, API_OK, 1);
}

// TestRefresh, "should not reset priority ... if machine deployment is scaled in"
TEST(refresh_keeps_the_mark_of_a_surplus_machine) {
    g_autoptr(Rig) rig = one_marked_machine(0);
    check_refresh(rig, API_OK, 1);
}

// TestRefresh, "priority reset of machine fails"
TEST(refresh_reports_a_failed_reset) {
    g_autoptr(Rig) rig = one_marked_machine(1);
    rig_fail(rig, VERB_UPDATE, KIND_MACHINE, API_INTERNAL, INT32_MAX);
    check_refresh(rig, API_OTHER, 1);
}

// TestNodes
TEST(only_exhaustion_is_an_instance_error) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
    rig_node(rig, rig_pool(rig, 4, 1000));
    const CloudCode errors[] = {CLOUD_OK, CLOUD_RESOURCE_EXHAUSTED, CLOUD_INTERNAL};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        Operation last = {OPERATION_CREATE, i == 0 ? STATE_PROCESSING : STATE_FAILED,
                          .error = errors[i]};
        Name machine = rig_machine(rig, 0);
        RIG_EDIT(rig, Machine, machine, it.status.operation = last);
    }
    rig_run(rig, SECOND);
    for (uint32_t number = 1; number <= 4; number++) {
        const Instance *instance = series_find(&rig->autoscaler->groups[0].instances, number);
        CHECK_INT(instance->placeholder, number > 1);
        CHECK_INT(instance->exhausted, number == 3);
    }
}

// The rest is read from the source of the later generations.

TEST(only_the_first_generation_pays_twice_for_a_repeated_request) {
    for (Profile generation = PROFILE_GEN1; generation <= PROFILE_GEN3; generation++) {
        g_autoptr(Rig) rig = two_nodes(generation);
        rig_call(rig, delete_node, first);
        rig_call(rig, delete_node, first);
        CHECK_INT(rig_replicas(rig, 0), generation == PROFILE_GEN1 ? 0 : 1);
        CHECK_INT(store_node(&rig->api.truth, first)->spec.unschedulable,
                  generation != PROFILE_GEN1);
    }
}

TEST(the_third_generation_stamps_new_entries_only) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN3);
    rig_call(rig, delete_node, second);
    Stamp earlier = annotations_of(rig).scaler_time;
    rig_call(rig, grow_by_one, pool);
    CHECK_INT(annotations_of(rig).scaler_time, earlier);
    rig_call(rig, delete_node, first);
    const DeletionList *list = annotations_of(rig).trigger_deletion;
    CHECK_INT(list->count, 2);
    CHECK_INT(list->entries[0].machine.number, 2);
    CHECK_INT(list->entries[0].marked_at, earlier);
    CHECK_INT(list->entries[1].marked_at, annotations_of(rig).scaler_time);
    CU_ASSERT(earlier < annotations_of(rig).scaler_time);
}

TEST(the_second_generation_cannot_read_stamped_entries) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN3);
    rig_call(rig, delete_node, first);
    policy_apply_profile(&rig->policy, PROFILE_GEN2);
    RIG_EDIT(rig, Node, first, it.spec.unschedulable = false);
    rig_call(rig, refresh, pool);
    CU_ASSERT_FALSE(store_node(&rig->api.truth, first)->spec.unschedulable);
    rig_call(rig, delete_node, first);
    CHECK_INT(rig_replicas(rig, 0), 0);
}

TEST(the_third_generation_spares_a_preserved_machine) {
    for (Profile generation = PROFILE_GEN2; generation <= PROFILE_GEN3; generation++) {
        g_autoptr(Rig) rig = two_nodes(generation);
        RIG_EDIT(rig, Machine, first, it.status.preserved_until = stamp_at(-MINUTE));
        check_deletion(rig, first, API_OK, generation == PROFILE_GEN3 ? 2 : 1, 3);
    }
}

TEST(a_retried_increase_overwrites_another_change) {
    g_autoptr(Rig) rig = two_nodes(PROFILE_GEN3);
    rig_run(rig, SECOND);
    faults_lag(&rig->api.faults, PROCESS_AUTOSCALER, KIND_POOL, 3 * SECOND, SECOND);
    RIG_EDIT(rig, Pool, pool, it.spec.replicas = 7);
    CHECK_INT(rig_call(rig, grow_by_one, pool), API_OK);
    CHECK_INT(rig_replicas(rig, 0), 3);
}

TEST(the_step_counts_each_machine_once_in_every_generation) {
    for (Profile generation = PROFILE_GEN1; generation <= PROFILE_GEN3; generation++) {
        g_autoptr(Rig) rig = two_nodes(generation);
        const Name nodes[] = {first, first, {0, 9}};
        CU_ASSERT(autoscaler_step_scale_down(&rig->api, &rig->policy, nodes, COUNT_OF(nodes)));
        CHECK_INT(rig_replicas(rig, 0), 1);
        CHECK_INT(rig_tainted(rig, TAINT_TO_BE_DELETED), 1);
        CHECK_INT(priority_of(rig, first), generation == PROFILE_GEN1 ? 1 : 3);
        CU_ASSERT_FALSE(autoscaler_step_scale_down(&rig->api, &rig->policy, &nodes[2], 1));
    }
}
