// pkg/controller/deployment_test.go: pausing and deleting a pool.
#include "model/mcm/manager/manager.h"
#include "tests/model/mcm/stand.h"

// #reconcileClusterMachineDeployment, the paused case
TEST(a_paused_pool_makes_no_set_for_a_new_template) {
    for (int paused = false; paused <= true; paused++) {
        g_autoptr(Stand) stand = stand_new("replicas: 3", "");
        STAND_EDIT(stand, Pool, POOL_NAME, {
            it.spec.template_number = 2;
            it.spec.paused = paused;
        });
        stand_manage(stand, reconcile_deployment);
        CHECK_INT(stand_set(stand, 2) == NULL, paused);
        CHECK_INT(stand_set(stand, 1)->spec.replicas, 3);
    }
}

// #terminateMachineSets, and #reconcileClusterMachineDeployment on the finalizer
TEST(a_deleted_pool_deletes_all_its_sets_and_goes_after_them) {
    g_autoptr(Stand) stand = stand_new("replicas: 0", "");
    stand_add_set(stand, 1);
    for (int set = 1; set <= 2; set++)
        STAND_EDIT(stand, MachineSet, NUMBER(set), it.meta.finalizer = false);
    api_delete(stand->api, ACTOR_USER, KIND_POOL, POOL_NAME);

    stand_manage(stand, reconcile_deployment);
    CU_ASSERT(stand_set(stand, 1) == NULL && stand_set(stand, 2) == NULL);
    CU_ASSERT_PTR_NOT_NULL(store_pool(&stand->api->truth, POOL_NAME));

    CHECK_INT(stand_manage(stand, reconcile_deployment), API_OK);
    CU_ASSERT_PTR_NULL(store_pool(&stand->api->truth, POOL_NAME));
}

// Ten and a surge of two become four and two, so each set keeps half.
TEST(a_scale_down_in_mid_rollout_keeps_the_sets_in_proportion) {
    g_autoptr(Stand) stand = stand_new("replicas: 10, maxSurge: 2", "");
    stand_add_set(stand, 9);
    STAND_EDIT(stand, MachineSet, NUMBER(1), it.spec.replicas = 8);
    STAND_EDIT(stand, MachineSet, NUMBER(2), it.spec.replicas = 4);
    STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 4);
    stand_manage(stand, reconcile_deployment);
    CHECK_INT(stand_set(stand, 1)->spec.replicas, 4);
    CHECK_INT(stand_set(stand, 2)->spec.replicas, 2);
}

// scale and IsSaturated. The pool is paused, so that no rollout takes the old set down.
TEST(old_sets_go_to_zero_only_once_the_new_one_is_saturated) {
    enum { NOTHING, ANNOTATION, AVAILABLE };
    for (int short_of = NOTHING; short_of <= AVAILABLE; short_of++) {
        g_autoptr(Stand) stand = stand_new("replicas: 3, maxSurge: 1", "");
        stand_add_set(stand, 2);
        STAND_EDIT(stand, MachineSet, NUMBER(1), it.spec.replicas = 1);
        STAND_EDIT(stand, MachineSet, NUMBER(2), {
            it.spec.replicas = 2;
            it.annotations.desired_replicas = short_of == ANNOTATION ? 1 : 2;
            it.status.counts.available = short_of == AVAILABLE ? 1 : 2;
        });
        STAND_EDIT(stand, Pool, POOL_NAME, {
            it.spec.replicas = 2;
            it.spec.paused = true;
        });
        stand_manage(stand, reconcile_deployment);
        CHECK_INT(stand_set(stand, 1)->spec.replicas, short_of != NOTHING);
    }
}

// syncMachineDeploymentStatus
TEST(a_status_with_failed_machines_is_written_only_when_it_changes) {
    g_autoptr(Stand) stand = stand_new("replicas: 2", "");
    STAND_EDIT(stand, Pool, POOL_NAME, it.spec.paused = true);
    stand_manage(stand, reconcile_deployment); // which notes the pause
    STAND_EDIT(stand, MachineSet, FIRST, it.status.counts.failed_machines = 7);
    stand_manage(stand, reconcile_deployment);
    CHECK_INT(store_pool(&stand->api->truth, POOL_NAME)->status.counts.failed_machines, 7);
    int writes = stand->served[VERB_UPDATE_STATUS][KIND_POOL];
    stand_manage(stand, reconcile_deployment);
    CHECK_INT(stand->served[VERB_UPDATE_STATUS][KIND_POOL], writes);
}

// deleteMachineToMachineDeployment
TEST(only_under_recreate_does_a_machine_that_goes_make_the_pool_list_its_sets) {
    for (int recreate = false; recreate <= true; recreate++) {
        g_autoptr(Stand) stand =
            stand_new(recreate ? "replicas: 2, strategy: Recreate" : "replicas: 2", "");
        stand_manage(stand, reconcile_deployment);
        int lists = stand->served[VERB_LIST][KIND_MACHINESET];
        STAND_EDIT(stand, Machine, FIRST, it.meta.finalizer = false);
        api_delete(stand->api, ACTOR_USER, KIND_MACHINE, FIRST);
        sim_run(stand->api->sim, stand->api->sim->now + SECOND);
        CHECK_INT(stand->served[VERB_LIST][KIND_MACHINESET], lists + recreate);
    }
}
