// The in-place cases of pkg/util/provider/machinecontroller/machine_util_test.go. Where upstream
// returns a retry without an error, its caller goes on, which is CARRY_ON here.
#include "tests/model/mcm/stand.h"

#define ONE_MACHINE "replicas: 1, strategy: InPlaceUpdate, inPlaceUpdateTimeout: 10m"
#define ONE_POD "workloads: [{name: web, replicas: 1}]"

static void set_reason(Stand *stand, InPlaceReason reason) {
    if (reason != IN_PLACE_NONE)
        STAND_EDIT(stand, Node, FIRST,
                   condition_set_in_place(&it.status.conditions, reason, stamp_at(0)));
}

static InPlaceReason reason_of(const Stand *stand) {
    return stand_node(stand, 1)->status.conditions.in_place;
}

// #reconcileMachineHealth, the five entries on InPlaceUpdating and InPlaceUpdateFailed
//
// The machine of the fourth lacks its pool's label, so that it does not count itself as a
// replacement under way. Only a switch does that here; the next test has what a real machine meets.
TEST(an_update_ends_by_its_result_or_its_timeout) {
    static const struct {
        Duration since;
        Retry retry;
        const char *pool;
        Phase phase;
        UpdateResult result;
        Phase phase_after;
    } cases[] = {
        {15 * MINUTE, SHORT_RETRY, ONE_MACHINE, PHASE_IN_PLACE_UPDATING, UPDATE_RESULT_NONE,
         PHASE_IN_PLACE_FAILED},
        {0, SHORT_RETRY, ONE_MACHINE, PHASE_IN_PLACE_UPDATING, UPDATE_RESULT_SUCCESSFUL,
         PHASE_IN_PLACE_SUCCESSFUL},
        {0, SHORT_RETRY, ONE_MACHINE, PHASE_IN_PLACE_UPDATING, UPDATE_RESULT_FAILED,
         PHASE_IN_PLACE_FAILED},
        {15 * MINUTE, CARRY_ON, ONE_MACHINE, PHASE_IN_PLACE_FAILED, UPDATE_RESULT_NONE,
         PHASE_FAILED},
        {15 * MINUTE, CARRY_ON, ONE_MACHINE ", disableHealthTimeout: true", PHASE_IN_PLACE_FAILED,
         UPDATE_RESULT_NONE, PHASE_IN_PLACE_FAILED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Stand) stand =
            stand_new(cases[i].pool, "policy: {switches: {one-replacement-at-a-time: off}}");
        STAND_EDIT(stand, Node, FIRST, it.labels.update_result = cases[i].result);
        STAND_EDIT(stand, Machine, FIRST, {
            it.status.phase = cases[i].phase;
            it.status.updated_at = stamp_at(-cases[i].since);
        });
        CHECK_INT(stand_tend(stand, check_health), cases[i].retry);
        CHECK_INT(stand_machine(stand, 1)->status.phase, cases[i].phase_after);
    }
}

TEST(a_failed_update_blocks_its_own_replacement) {
    g_autoptr(Stand) stand = stand_new(ONE_MACHINE, "");
    STAND_EDIT(stand, Machine, FIRST, it.status.phase = PHASE_IN_PLACE_FAILED);
    CHECK_INT(stand_tend(stand, check_health), SHORT_RETRY);
    CHECK_INT(stand_machine(stand, 1)->status.phase, PHASE_IN_PLACE_FAILED);
}

// #updateNodeConditionBasedOnLabel, the seven entries with a candidate node
TEST(a_candidates_condition_follows_its_labels) {
    static const struct {
        bool selected;
        UpdateResult result;
        InPlaceReason before, after;
    } cases[] = {
        {false, UPDATE_RESULT_NONE, IN_PLACE_NONE, IN_PLACE_CANDIDATE},
        {false, UPDATE_RESULT_NONE, IN_PLACE_CANDIDATE, IN_PLACE_CANDIDATE},
        {false, UPDATE_RESULT_NONE, IN_PLACE_SUCCESSFUL, IN_PLACE_CANDIDATE},
        {true, UPDATE_RESULT_NONE, IN_PLACE_CANDIDATE, IN_PLACE_SELECTED},
        {true, UPDATE_RESULT_NONE, IN_PLACE_SELECTED, IN_PLACE_SELECTED},
        {true, UPDATE_RESULT_SUCCESSFUL, IN_PLACE_READY, IN_PLACE_SUCCESSFUL},
        {true, UPDATE_RESULT_FAILED, IN_PLACE_DRAINED, IN_PLACE_FAILED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Stand) stand = stand_new(ONE_MACHINE, "");
        STAND_EDIT(stand, Node, FIRST, {
            it.labels.update_candidate = true;
            it.labels.update_selected = cases[i].selected;
            it.labels.update_result = cases[i].result;
        });
        set_reason(stand, cases[i].before);
        CHECK_INT(stand_tend(stand, track_update_labels), CARRY_ON);
        CHECK_INT(reason_of(stand), cases[i].after);
    }
}

// #inPlaceUpdate, 1
TEST(a_machine_without_its_node_is_passed_over) {
    g_autoptr(Stand) stand = stand_new(ONE_MACHINE, "");
    STAND_EDIT(stand, Node, FIRST, it.meta.finalizer = false);
    api_delete(stand->api, ACTOR_USER, KIND_NODE, FIRST);
    CHECK_INT(stand_tend(stand, update_in_place), CARRY_ON);
    CHECK_INT(stand_machine(stand, 1)->status.phase, PHASE_RUNNING);
}

// #inPlaceUpdate, 2 to 5
TEST(a_selected_node_becomes_ready_for_its_update_in_one_pass) {
    static const InPlaceReason reasons[] = {IN_PLACE_NONE, IN_PLACE_SELECTED, IN_PLACE_DRAINED,
                                            IN_PLACE_READY};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        g_autoptr(Stand) stand = stand_new(ONE_MACHINE, "");
        set_reason(stand, reasons[i]);
        CHECK_INT(stand_tend(stand, update_in_place), i == 0 ? CARRY_ON : MEDIUM_RETRY);
        CHECK_INT(reason_of(stand), i == 0 ? IN_PLACE_NONE : IN_PLACE_READY);
    }
}

// #drainNodeForInPlace, 1 to 4. Upstream's node is empty; a pod shows which drains are forced.
TEST(the_drain_succeeds_and_is_forced_for_a_broken_or_labelled_machine) {
    enum { NOT_READY, READ_ONLY, LABELLED, HEALTHY };
    for (int state = NOT_READY; state <= HEALTHY; state++) {
        g_autoptr(Stand) stand = stand_new(ONE_MACHINE, ONE_POD);
        set_reason(stand, IN_PLACE_SELECTED);
        STAND_EDIT(stand, Machine, FIRST, {
            it.labels.force_drain = state == LABELLED;
            if (state == NOT_READY)
                condition_set(&it.status.conditions, CONDITION_READY, STATUS_FALSE,
                              stamp_at(-10 * MINUTE));
            if (state == READ_ONLY)
                condition_set(&it.status.conditions, CONDITION_READONLY_FILESYSTEM, STATUS_TRUE,
                              stamp_at(-10 * MINUTE));
        });
        stand_tend(stand, update_in_place);
        CHECK_INT(reason_of(stand), IN_PLACE_READY);
        CHECK_INT(stand_machine(stand, 1)->status.phase, PHASE_IN_PLACE_UPDATING);
        CHECK_INT(stand->served[VERB_EVICT][KIND_POD], state == HEALTHY);
        CHECK_INT(stand->served[VERB_DELETE][KIND_POD], state != HEALTHY);
    }
}
