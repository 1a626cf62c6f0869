// One pass of the set controller: when it grows, and whom it gives up.
#include "model/mcm/manager/manager.h"
#include "tests/model/mcm/stand.h"

static ApiError reconcile_first_set(Process *process, Name pool) {
    return reconcile_machine_set(process, FIRST);
}

// Lowers the set by one, and returns the number of the one machine that goes.
static uint32_t next_victim(Stand *stand) {
    uint32_t victim = 0;
    int before = stand->served[VERB_DELETE][KIND_MACHINE];
    STAND_EDIT(stand, MachineSet, FIRST, it.spec.replicas--);
    stand_manage(stand, reconcile_first_set);
    CHECK_INT(stand->served[VERB_DELETE][KIND_MACHINE], before + 1);
    FOR_EACH_OBJECT (Machine, machine, &stand->api->truth)
        if (machine->meta.deleted != NO_STAMP)
            victim = machine->meta.name.number;
    STAND_EDIT(stand, Machine, NUMBER(victim), it.meta.finalizer = false);
    return victim;
}

static void check_victims(Stand *stand, const char *order) {
    for (; *order != '\0'; order++)
        CHECK_INT(next_victim(stand), *order - '0');
}

TEST(a_frozen_set_and_one_that_is_updated_in_place_do_not_grow) {
    for (int held = 0; held < 3; held++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        STAND_EDIT(stand, MachineSet, FIRST, {
            it.spec.replicas = 4;
            it.labels.frozen = held == 1;
            it.annotations.scale_up_disabled = held == 2;
        });
        STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 4);
        faults_pause(&stand->api->faults, ACTOR_OVERSHOOT, DAY); // which would thaw it
        stand_manage(stand, reconcile_first_set);
        CHECK_INT(stand->served[VERB_CREATE][KIND_MACHINE], held == 0 ? 3 : 0);
    }
}

TEST(a_pass_creates_a_hundred_at_most_and_stops_at_a_failed_batch) {
    for (int fails = false; fails <= true; fails++) {
        g_autoptr(Stand) stand = stand_new("replicas: 0", "");
        STAND_EDIT(stand, MachineSet, FIRST, it.spec.replicas = 150);
        STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 150);
        if (fails)
            fail_requests(stand->api, VERB_CREATE, KIND_MACHINE, API_INTERNAL, 1);
        CHECK_INT(stand_manage(stand, reconcile_first_set), fails ? API_INTERNAL : API_OK);
        CHECK_INT(stand->served[VERB_CREATE][KIND_MACHINE], fails ? 0 : 100);
        CHECK_INT(stand_set(stand, 1)->status.replica_failure, fails);
    }
}

TEST(the_worst_phase_goes_first_and_then_the_oldest) {
    static const Phase phases[] = {PHASE_RUNNING, PHASE_RUNNING,    PHASE_AVAILABLE, PHASE_PENDING,
                                   PHASE_UNKNOWN, PHASE_CRASH_LOOP, PHASE_NONE};
    g_autoptr(Stand) stand = stand_new("replicas: 7", "");
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        STAND_EDIT(stand, Machine, NUMBER(i + 1), it.status.phase = phases[i]);
    check_victims(stand, "7654312");
}

TEST(priority_outranks_phase_and_the_earlier_mark_goes_first) {
    g_autoptr(Stand) stand = stand_new("replicas: 5", "");
    STAND_EDIT(stand, Machine, NUMBER(1), it.annotations.priority = 4);
    STAND_EDIT(stand, Machine, NUMBER(2), it.status.phase = PHASE_UNKNOWN);
    for (uint32_t number = 3; number <= 5; number++)
        STAND_EDIT(stand, Machine, NUMBER(number), {
            it.annotations.priority = PRIORITY_DELETE_FIRST;
            it.annotations.marked_at = number == 3 ? NO_STAMP : STAMP_AT_START - number;
        });
    check_victims(stand, "54321");
}

TEST(the_preserved_go_last_the_automatic_first_and_then_by_expiry) {
    static const struct {
        Preserve value;
        Duration left;
    } machines[] = {{PRESERVE_NOW, 3 * HOUR},
                    {PRESERVE_NOW, 2 * HOUR},
                    {PRESERVE_AUTO, 5 * HOUR},
                    {PRESERVE_AUTO, 4 * HOUR},
                    {PRESERVE_NOW, -HOUR}};
    g_autoptr(Stand) stand = stand_new("replicas: 6, autoPreserveFailedMachineMax: 2", "");
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        STAND_EDIT(stand, Machine, NUMBER(i + 1), {
            it.annotations.preserve = machines[i].value;
            it.status.preserved_until = stamp_at(machines[i].left);
        });
    check_victims(stand, "564321");
}

TEST(a_marked_machine_goes_without_a_surplus_once_the_scaler_time_has_reached_the_set) {
    for (int lead = -1; lead <= 1; lead++) {
        g_autoptr(Stand) stand = stand_new("replicas: 2", "");
        STAND_EDIT(stand, Machine, NUMBER(2), {
            it.annotations.priority = PRIORITY_DELETE_FIRST;
            it.annotations.marked_at = STAMP_AT_START;
        });
        STAND_EDIT(stand, MachineSet, FIRST,
                   it.annotations.shared.scaler_time = stamp_at(lead * SECOND));
        stand_manage(stand, reconcile_first_set);
        CHECK_INT(stand_machine(stand, 2)->meta.deleted != NO_STAMP, lead >= 0);
    }
}

TEST(auto_preservation_takes_the_newest_failures_and_lets_the_oldest_go) {
    g_autoptr(Stand) stand = stand_new("replicas: 3, autoPreserveFailedMachineMax: 2", "");
    for (uint32_t number = 1; number <= 3; number++)
        STAND_EDIT(stand, Machine, NUMBER(number), it.status.phase = PHASE_FAILED);
    stand_manage(stand, reconcile_first_set);
    for (uint32_t number = 1; number <= 3; number++) {
        CHECK_INT(stand_machine(stand, number)->annotations.preserve == PRESERVE_AUTO, number > 1);
        CHECK_INT(stand_machine(stand, number)->meta.deleted != NO_STAMP, number == 1);
    }
    STAND_EDIT(stand, MachineSet, FIRST, it.spec.auto_preserve_max = 1);
    stand_manage(stand, reconcile_first_set);
    CHECK_INT(stand_machine(stand, 2)->annotations.preserve, PRESERVE_ABSENT);
    CHECK_INT(stand_machine(stand, 3)->annotations.preserve, PRESERVE_AUTO);
}

// Three replicas, a surge of one and safety-up make six.
TEST(a_set_freezes_at_its_limit_and_thaws_below_it) {
    for (int machines = 5; machines <= 6; machines++) {
        g_autofree char *pool = g_strdup_printf("replicas: %d", machines);
        g_autoptr(Stand) stand = stand_new(pool, "");
        STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 3);
        stand_manage(stand, reconcile_overshoot);
        CHECK_INT(stand_set(stand, 1)->labels.frozen, machines == 6);
        CHECK_INT(store_pool(&stand->api->truth, POOL_NAME)->status.frozen, machines == 6);
        STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 4);
        stand_manage(stand, reconcile_overshoot);
        CU_ASSERT_FALSE(stand_set(stand, 1)->labels.frozen);
    }
}

TEST(a_recreate_pool_is_never_frozen) {
    g_autoptr(Stand) stand = stand_new("replicas: 6, strategy: Recreate", "");
    STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 1);
    stand_manage(stand, reconcile_overshoot);
    CU_ASSERT_FALSE(stand_set(stand, 1)->labels.frozen);
}

TEST(a_deployment_loses_a_freeze_label_that_none_of_its_sets_has) {
    g_autoptr(Stand) stand = stand_new("replicas: 1", "");
    STAND_EDIT(stand, Pool, POOL_NAME, it.labels.frozen = true);
    stand_manage(stand, reconcile_overshoot);
    CU_ASSERT_FALSE(store_pool(&stand->api->truth, POOL_NAME)->labels.frozen);
}

// updateMachineSetFinalizers, with finalizerUpdateRetries
TEST(a_pass_tries_twice_to_add_the_finalizer) {
    for (int32_t failures = 1; failures <= 2; failures++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        STAND_EDIT(stand, MachineSet, FIRST, it.meta.finalizer = false);
        fail_requests(stand->api, VERB_UPDATE, KIND_MACHINESET, API_CONFLICT, failures);
        stand_manage(stand, reconcile_first_set);
        CHECK_INT(stand_set(stand, 1)->meta.finalizer, failures == 1);
    }
}

TEST(a_set_confirms_its_machines_only_when_it_has_something_to_do) {
    g_autoptr(Stand) stand = stand_new("replicas: 2", "policy: {switches: {confirm-machines: on}}");
    stand_manage(stand, reconcile_first_set); // the informers list too
    int lists = stand->served[VERB_LIST][KIND_MACHINE];
    stand_manage(stand, reconcile_first_set);
    CHECK_INT(stand->served[VERB_LIST][KIND_MACHINE], lists);
    next_victim(stand);
    CHECK_INT(stand->served[VERB_LIST][KIND_MACHINE], lists + 1);
}

// manageReplicas expects the informer to show a machine whose creation timed out.
TEST(a_creation_that_times_out_does_not_end_the_slow_start) {
    g_autoptr(Stand) stand = stand_new("replicas: 0", "");
    STAND_EDIT(stand, MachineSet, FIRST, it.spec.replicas = 7);
    STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = 7);
    fail_requests(stand->api, VERB_CREATE, KIND_MACHINE, API_TIMEOUT, 1);
    CHECK_INT(stand_manage(stand, reconcile_first_set), API_OK);
    CHECK_INT(stand->served[VERB_CREATE][KIND_MACHINE], 6);
}

// updateMachineToMachineSet
TEST(a_machine_that_changes_its_owner_wakes_the_old_set) {
    g_autoptr(Stand) stand = stand_new("replicas: 1", "");
    stand_add_set(stand, 2);
    STAND_EDIT(stand, MachineSet, NUMBER(2), it.spec.replicas = 0);
    faults_pause(&stand->api->faults, ACTOR_MACHINEDEPLOYMENT, DAY);
    cluster_launch(stand->cluster);
    sim_run(stand->api->sim, MINUTE);
    CHECK_INT(stand->served[VERB_CREATE][KIND_MACHINE], 0);
    STAND_EDIT(stand, Machine, FIRST, it.labels.set = 2);
    sim_run(stand->api->sim, MINUTE + SECOND);
    CHECK_INT(stand->served[VERB_CREATE][KIND_MACHINE], 1);
}
