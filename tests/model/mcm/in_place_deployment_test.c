// pkg/controller/deployment_inplace_test.go. The pool wants 3 machines, of which 1 may be
// unavailable.
#include "model/mcm/manager/in_place.h"
#include "tests/model/mcm/stand.h"

enum { WANTED = 3 };

typedef struct {
    int32_t replicas, machines, available;
} SetSize;

#define FULL(count) ((SetSize){count, count, count})

static void size_set(Stand *stand, uint32_t number, SetSize size) {
    STAND_EDIT(stand, MachineSet, NUMBER(number), {
        it.spec.replicas = size.replicas;
        it.status.counts.replicas = size.machines;
        it.status.counts.available = it.status.counts.ready = size.available;
        it.annotations.desired_replicas = WANTED;
    });
}

// The old set's machines come first.
static Stand *two_sets(SetSize old, SetSize newest) {
    g_autofree char *pool =
        g_strdup_printf("replicas: %d, strategy: InPlaceUpdate", old.machines + newest.machines);
    Stand *stand = stand_new(pool, "");
    stand_add_set(stand, (uint32_t)old.machines + 1);
    STAND_EDIT(stand, Pool, POOL_NAME, it.spec.replicas = WANTED);
    size_set(stand, 1, old);
    size_set(stand, 2, newest);
    return stand;
}

static void label_nodes(Stand *stand, int candidates, int selected) {
    for (int i = 1; i <= candidates; i++)
        STAND_EDIT(stand, Node, NUMBER(i), {
            it.labels.update_candidate = true;
            it.labels.update_selected = i <= selected;
        });
}

static void finish_update(Stand *stand, uint32_t number) {
    STAND_EDIT(stand, Node, NUMBER(number), {
        it.labels.update_candidate = it.labels.update_selected = it.spec.unschedulable = true;
        it.labels.update_result = UPDATE_RESULT_SUCCESSFUL;
        condition_set_in_place(&it.status.conditions, IN_PLACE_SUCCESSFUL, stamp_at(0));
    });
    STAND_EDIT(stand, Machine, NUMBER(number), {
        it.status.phase = PHASE_IN_PLACE_SUCCESSFUL;
        it.status.conditions = stand_node(stand, number)->status.conditions;
    });
}

static int selected_nodes(const Stand *stand) {
    int count = 0;
    FOR_EACH_OBJECT (Node, node, &stand->api->truth)
        count += node->labels.update_selected;
    return count;
}

static ApiError with_deployment(Process *process, ApiError (*step)(const Deployment *d)) {
    MachineSet old, newest;
    Deployment d = {.process = process,
                    .spec = process->spec->pools,
                    .old = &old,
                    .old_count = 1,
                    .listed = &newest,
                    .newest = &newest};
    CU_ASSERT(lister_get(process, POOL_NAME, &d.pool) == API_OK &&
              lister_get(process, FIRST, &old) == API_OK &&
              lister_get(process, NUMBER(2), &newest) == API_OK);
    return step(&d);
}

static ApiError sync_sets(Process *process, Name pool) {
    return with_deployment(process, finish_transfers);
}

static ApiError label_old_nodes(Process *process, Name pool) {
    return with_deployment(process, label_candidates);
}

static ApiError select_any(const Deployment *d) {
    return select_for_update(d, &(bool){false});
}

static ApiError select_nodes(Process *process, Name pool) {
    return with_deployment(process, select_any);
}

static void check_sizes(Stand *stand, PoolFlow flow, int32_t old, int32_t newest) {
    stand_manage(stand, flow);
    CHECK_INT(stand_set(stand, 1)->spec.replicas, old);
    CHECK_INT(stand_set(stand, 2)->spec.replicas, newest);
}

// syncMachineSets, 1
TEST(sets_that_match_their_machines_keep_their_sizes) {
    g_autoptr(Stand) stand = two_sets(FULL(2), FULL(3));
    check_sizes(stand, sync_sets, 2, 3);
}

// syncMachineSets, 2
TEST(the_newest_set_grows_for_an_arrival_whose_node_is_reopened) {
    g_autoptr(Stand) stand = two_sets(FULL(2), (SetSize){2, 3, 2});
    finish_update(stand, 3);
    STAND_EDIT(stand, Machine, NUMBER(3), it.labels.update_successful = true);
    check_sizes(stand, sync_sets, 2, 3);
    const Node *node = stand_node(stand, 3);
    CU_ASSERT(!stand_machine(stand, 3)->labels.update_successful && !node->spec.unschedulable);
    CU_ASSERT(!node->labels.update_candidate && !node->labels.update_selected);
    CHECK_INT(node->labels.update_result, UPDATE_RESULT_NONE);
}

// syncMachineSets, 3
TEST(an_old_set_shrinks_to_the_machines_it_has_left) {
    g_autoptr(Stand) stand = two_sets((SetSize){2, 1, 1}, FULL(3));
    check_sizes(stand, sync_sets, 1, 3);
}

// reconcileNewMachineSetInPlace, 1, and reconcileOldMachineSetsInPlace, 5
TEST(a_full_newest_set_stays_and_the_old_one_goes) {
    g_autoptr(Stand) stand = two_sets(FULL(2), FULL(3));
    STAND_EDIT(stand, MachineSet, FIRST,
               it.annotations.scale_up_disabled = it.annotations.nodes_tainted = true);
    check_sizes(stand, reconcile_deployment, 0, 3);
}

// reconcileNewMachineSetInPlace, 2
TEST(a_newest_set_that_is_too_large_shrinks) {
    g_autoptr(Stand) stand = two_sets(FULL(2), FULL(4));
    check_sizes(stand, reconcile_deployment, 2, 3);
}

// reconcileNewMachineSetInPlace, 3
TEST(an_updated_machine_changes_sets) {
    g_autoptr(Stand) stand = two_sets(FULL(2), FULL(1));
    STAND_EDIT(stand, MachineSet, FIRST,
               it.annotations.scale_up_disabled = it.annotations.nodes_tainted = true);
    finish_update(stand, 1);
    STAND_EDIT(stand, Node, FIRST, {
        it.annotations.scale_down_disabled = it.annotations.scale_down_disabled_by_mcm = true;
        node_set_taint(&it, TAINT_PREFER_NO_SCHEDULE, true);
    });
    check_sizes(stand, reconcile_deployment, 1, 2);
    CU_ASSERT(stand_machine(stand, 1)->labels.set == 2 &&
              stand_machine(stand, 1)->labels.update_successful);
}

// reconcileNewMachineSetInPlace, 4 and 5
TEST(the_newest_set_makes_up_what_the_pool_lacks) {
    g_autoptr(Stand) without_old = two_sets(FULL(0), FULL(1)),
                     with_old = two_sets(FULL(1), FULL(1));
    check_sizes(without_old, reconcile_deployment, 0, 3);
    check_sizes(with_old, reconcile_deployment, 1, 2);
}

// reconcileOldMachineSetsInPlace, 6
TEST(a_finished_rollout_changes_no_size) {
    g_autoptr(Stand) stand = two_sets(FULL(0), FULL(3));
    check_sizes(stand, reconcile_deployment, 0, 3);
    CHECK_INT(selected_nodes(stand), 0);
}

// reconcileOldMachineSetsInPlace, 1 to 4, and selectNumOfMachineForUpdate, 1 to 4
TEST(only_as_many_candidates_are_selected_as_may_be_unavailable) {
    static const struct {
        int candidates, selected, newest_available, selected_after;
    } cases[] = {{0, 0, 1, 0}, {1, 0, 0, 0}, {1, 1, 1, 1}, {2, 1, 1, 1}, {2, 0, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Stand) stand = two_sets(FULL(2), (SetSize){1, 1, cases[i].newest_available});
        label_nodes(stand, cases[i].candidates, cases[i].selected);
        CHECK_INT(stand_manage(stand, select_nodes), API_OK);
        CHECK_INT(selected_nodes(stand), cases[i].selected_after);
    }
}

// labelNodesBackingMachineSets
TEST(the_nodes_of_old_sets_become_candidates) {
    g_autoptr(Stand) stand = two_sets(FULL(1), FULL(2));
    CHECK_INT(stand_manage(stand, label_old_nodes), API_OK);
    CU_ASSERT(stand_node(stand, 1)->labels.update_candidate &&
              !stand_node(stand, 2)->labels.update_candidate);
}

// reconcileOldMachineSetsInPlace. The surge leaves room for more to be unavailable.
TEST(no_node_is_selected_once_those_under_way_will_fill_the_new_set) {
    for (int under_way = 0; under_way <= 1; under_way++) {
        g_autoptr(Stand) stand = two_sets(FULL(2), FULL(2));
        label_nodes(stand, 2, under_way);
        stand_manage(stand, select_nodes);
        CHECK_INT(selected_nodes(stand), 1);
    }
}
