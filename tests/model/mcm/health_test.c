// How a machine's phase follows its node, and what becomes of a node without a machine.
#include "tests/model/mcm/stand.h"

static Phase phase_after_check(Stand *stand) {
    stand_tend(stand, check_health);
    return stand_machine(stand, 1)->status.phase;
}

TEST(the_critical_components_taint_holds_back_only_a_pending_machine) {
    for (int tainted = false; tainted <= true; tainted++) {
        for (int pending = false; pending <= true; pending++) {
            g_autoptr(Stand) stand =
                stand_new("replicas: 1, creationTimeout: 1d", "world: {preset: bare}");
            STAND_EDIT(stand, Machine, FIRST,
                       it.status.phase = pending ? PHASE_PENDING : PHASE_UNKNOWN);
            STAND_EDIT(stand, Node, FIRST, node_set_taint(&it, TAINT_CRITICAL_COMPONENTS, tainted));
            CHECK_INT(phase_after_check(stand), tainted && pending ? PHASE_PENDING : PHASE_RUNNING);
        }
    }
}

TEST(a_listed_condition_is_bad_unless_it_is_false) {
    static const struct {
        ConditionType type;
        ConditionStatus status;
        Phase phase;
    } rows[] = {{CONDITION_KERNEL_DEADLOCK, STATUS_FALSE, PHASE_RUNNING},
                {CONDITION_KERNEL_DEADLOCK, STATUS_TRUE, PHASE_UNKNOWN},
                {CONDITION_DISK_PRESSURE, STATUS_UNKNOWN, PHASE_UNKNOWN},
                {CONDITION_TERMINATING, STATUS_TRUE, PHASE_RUNNING},
                {CONDITION_READY, STATUS_FALSE, PHASE_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        STAND_EDIT(
            stand, Node, FIRST,
            condition_set(&it.status.conditions, rows[i].type, rows[i].status, STAMP_AT_START));
        CHECK_INT(phase_after_check(stand), rows[i].phase);
    }
}

TEST(an_unknown_machine_fails_after_its_timeout_unless_another_is_being_replaced) {
    static const struct {
        Duration since;
        Phase other, phase;
    } rows[] = {{9 * MINUTE, PHASE_RUNNING, PHASE_UNKNOWN},
                {11 * MINUTE, PHASE_RUNNING, PHASE_FAILED},
                {11 * MINUTE, PHASE_UNKNOWN, PHASE_FAILED},
                {11 * MINUTE, PHASE_PENDING, PHASE_UNKNOWN},
                {11 * MINUTE, PHASE_TERMINATING, PHASE_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autoptr(Stand) stand = stand_new("replicas: 2", "");
        STAND_EDIT(stand, Node, FIRST,
                   condition_set(&it.status.conditions, CONDITION_KERNEL_DEADLOCK, STATUS_TRUE,
                                 STAMP_AT_START));
        STAND_EDIT(stand, Machine, FIRST, {
            it.status.conditions = stand_node(stand, 1)->status.conditions;
            it.status.phase = PHASE_UNKNOWN;
            it.status.updated_at = stamp_at(-rows[i].since);
        });
        STAND_EDIT(stand, Machine, NUMBER(2), it.status.phase = rows[i].other);
        CHECK_INT(phase_after_check(stand), rows[i].phase);
    }
}

static Retry sweep(Process *process, const Machine *machine) {
    return carry_on_unless(reconcile_orphans(process, SINGLE_KEY));
}

TEST(the_sweep_disowns_a_node_without_a_machine_only_after_the_creation_timeout) {
    for (int old = false; old <= true; old++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        Node node = node_new(stand->api->spec, NUMBER(2));
        node.meta.created = stamp_at(old ? -21 * MINUTE : -19 * MINUTE);
        api_put(stand->api, ACTOR_WORLD, &node.meta);
        stand_tend(stand, sweep);
        CHECK_INT(stand_node(stand, 2)->annotations.not_managed, old);
        CU_ASSERT_FALSE(stand_node(stand, 1)->annotations.not_managed);
    }
}

// reconcileMachineHealth
TEST(a_missing_node_makes_a_running_machine_unknown_only_if_it_has_conditions) {
    for (int has_conditions = false; has_conditions <= true; has_conditions++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        STAND_EDIT(stand, Node, FIRST, it.meta.finalizer = false);
        api_delete(stand->api, ACTOR_USER, KIND_NODE, FIRST);
        if (!has_conditions)
            STAND_EDIT(stand, Machine, FIRST, it.status.conditions = (Conditions){0});
        CHECK_INT(phase_after_check(stand), has_conditions ? PHASE_UNKNOWN : PHASE_RUNNING);
    }
}

static Retry reconcile_its_node(Process *process, const Machine *machine) {
    return carry_on_unless(reconcile_node(process, machine->meta.name));
}

// reconcileClusterNodeKey
TEST(the_node_of_a_machine_that_is_being_deleted_gets_no_finalizer) {
    for (int deleting = false; deleting <= true; deleting++) {
        g_autoptr(Stand) stand = stand_new("replicas: 1", "");
        faults_pause(&stand->api->faults, ACTOR_TERMINATION, DAY);
        STAND_EDIT(stand, Node, FIRST, it.meta.finalizer = false);
        if (deleting)
            api_delete(stand->api, ACTOR_USER, KIND_MACHINE, FIRST);
        stand_tend(stand, reconcile_its_node);
        CHECK_INT(stand_node(stand, 1)->meta.finalizer, !deleting);
    }
}
