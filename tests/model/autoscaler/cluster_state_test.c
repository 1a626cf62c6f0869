// clusterstate and utils/backoff
#include "model/autoscaler/cluster_state.h"

#include "model/autoscaler/snapshot.h"
#include "tests/model/autoscaler/rig.h"

// Pools of one node each, with the limits that upstream's tests use.
static Rig *strict_rig(const int32_t *targets, size_t count) {
    Rig *rig = rig_new(PROFILE_GEN1);
    rig->policy.flags[FLAG_OK_TOTAL_UNREADY_COUNT] = 1;
    rig->policy.flags[FLAG_MAX_TOTAL_UNREADY_PERCENTAGE] = 10;
    rig->policy.flags[FLAG_SCALE_DOWN_ENABLED] = false;
    for (size_t i = 0; i < count; i++)
        rig_node(rig, rig_pool(rig, targets[i], 1000));
    return rig;
}

static ApiError judge_cluster(Autoscaler *autoscaler, Name name) {
    snapshot_update(autoscaler);
    return cluster_is_healthy(autoscaler) ? API_OK : API_OTHER;
}

static bool pool_is_healthy(const Rig *rig, uint32_t pool) {
    return group_is_healthy(rig->autoscaler, &rig->autoscaler->groups[pool]);
}

static int32_t upcoming_in(const Rig *rig, uint32_t pool) {
    return upcoming_nodes(rig->autoscaler, &rig->autoscaler->groups[pool]);
}

static bool is_backed_off(const Rig *rig) {
    rig->autoscaler->now = rig->api.sim->now;
    return group_is_backed_off(rig->autoscaler, &rig->autoscaler->groups[0]);
}

// A request for nodes that the pool's replicas include already.
static void request(Rig *rig, int32_t increase) {
    register_scale_up(rig->autoscaler, &rig->autoscaler->groups[0], increase);
    request_pass(rig->autoscaler);
}

// TestOKOneUnreadyNode and TestTooManyUnready
TEST(one_unready_node_is_tolerated_and_two_are_not) {
    for (uint32_t unready = 1; unready <= 2; unready++) {
        g_autoptr(Rig) rig = strict_rig((int32_t[]){1, 1}, 2);
        for (uint32_t pool = 0; pool < unready; pool++)
            rig_set_ready(rig, (Name){1 - pool, 1}, false);
        rig_run(rig, ONE_PASS);
        CU_ASSERT(pool_is_healthy(rig, 0));
        CHECK_INT(rig_call(rig, judge_cluster, NO_NODE), unready == 1 ? API_OK : API_OTHER);
    }
}

// TestMissingNodes
TEST(a_pool_that_lacks_nodes_unasked_is_unhealthy) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){5, 1}, 2);
    rig_run(rig, ONE_PASS);
    CU_ASSERT_FALSE(pool_is_healthy(rig, 0));
    CHECK_INT(rig_call(rig, judge_cluster, NO_NODE), API_OK);
}

// TestOKWithScaleUp and TestExpiredScaleUp
TEST(a_request_excuses_missing_nodes_until_it_expires) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){5}, 1);
    rig->policy.flags[FLAG_MAX_NODE_PROVISION_TIME] = 2 * MINUTE;
    rig_run(rig, SECOND);
    request(rig, 4);
    rig_run(rig, MINUTE);
    CU_ASSERT(pool_is_healthy(rig, 0) && !is_backed_off(rig));
    rig_run(rig, 2 * MINUTE);
    CU_ASSERT(!pool_is_healthy(rig, 0) && is_backed_off(rig));
}

// TestUpcomingNodes, but for its fifth group. That expects no upcoming node for a tainted one,
// since its provider answers HasInstance; Gardener's does not, so the taint makes a node deleted.
TEST(upcoming_nodes_are_those_missing_or_starting) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){7, 2, 2, 1}, 4);
    for (uint32_t pool = 1; pool < 4; pool++)
        rig_set_ready(rig, (Name){pool, 1}, false);
    RIG_EDIT(rig, Node, ((Name){2, 1}), it.meta.created = stamp_at(-MINUTE));
    rig_run(rig, ONE_PASS);
    const int32_t expected[] = {6, 1, 2, 0};
    for (uint32_t pool = 0; pool < 4; pool++)
        CHECK_INT(upcoming_in(rig, pool), expected[pool]);
}

// TestUnregisteredNodes
TEST(a_long_unregistered_machine_is_no_longer_upcoming) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){2}, 1);
    rig->policy.flags[FLAG_MAX_NODE_PROVISION_TIME] = 10 * SECOND;
    rig->pools[0].min = 2;
    rig_machine(rig, 0);
    rig_run(rig, ONE_PASS);
    CHECK_INT(upcoming_in(rig, 0), 1);
    rig_run(rig, 2 * MINUTE);
    CHECK_INT(upcoming_in(rig, 0), 0);
}

// TestScaleUpBackoff
TEST(a_second_timeout_backs_off_for_longer_and_success_does_not_end_that) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){4}, 1);
    rig->policy.flags[FLAG_MAX_NODE_PROVISION_TIME] = 2 * MINUTE;
    rig_node(rig, 0);
    rig_node(rig, 0);
    rig_run(rig, 0);
    for (int failure = 1; failure <= 2; failure++) {
        request(rig, 1);
        rig_run(rig, 2 * MINUTE + ONE_PASS);
        CU_ASSERT(pool_is_healthy(rig, 0) && is_backed_off(rig));
        rig_run(rig, 5 * MINUTE + SECOND);
        CHECK_INT(is_backed_off(rig), failure == 2);
    }
    request(rig, 1);
    rig_node(rig, 0);
    rig_run(rig, ONE_PASS);
    CU_ASSERT(is_backed_off(rig));
}

// TestIncreaseExistingBackoff
TEST(a_failure_during_a_back_off_prolongs_it_without_doubling) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){1}, 1);
    rig->policy.flags[FLAG_INITIAL_BACKOFF] = SECOND;
    rig_run(rig, 0);
    const Time failures[] = {0, 1001, 2001};
    const Time ends[] = {1000, 3001, 4001};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        rig->autoscaler->now = failures[i];
        back_off(rig->autoscaler, &rig->autoscaler->groups[0]);
        CHECK_INT(rig->autoscaler->groups[0].backoff.until, ends[i]);
    }
}

TEST(long_unregistered_machines_no_longer_make_their_pool_unhealthy) {
    g_autoptr(Rig) rig = strict_rig((int32_t[]){3}, 1);
    rig->pools[0].min = 3;
    rig_machine(rig, 0);
    rig_machine(rig, 0);
    rig_run(rig, ONE_PASS);
    CU_ASSERT_FALSE(pool_is_healthy(rig, 0));
    rig_run(rig, 16 * MINUTE);
    CU_ASSERT(pool_is_healthy(rig, 0));
}
