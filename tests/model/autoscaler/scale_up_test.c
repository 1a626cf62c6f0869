// core/scaleup, estimator and expander
#include "model/autoscaler/estimator.h"
#include "model/autoscaler/snapshot.h"
#include "tests/model/autoscaler/rig.h"

// TestScaleUpOK
TEST(the_pool_whose_nodes_fit_the_pod_grows) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
    rig_pods(rig, 1, (Resources){80, 0}, rig_node(rig, rig_pool(rig, 1, 100)));
    rig_pods(rig, 1, (Resources){800, 0}, rig_node(rig, rig_pool(rig, 1, 1000)));
    rig_pods(rig, 1, (Resources){500, 0}, NO_NODE);
    rig_run(rig, 5 * MINUTE); // the upcoming node keeps later passes from adding more
    CHECK_INT(rig_replicas(rig, 0), 1);
    CHECK_INT(rig_replicas(rig, 1), 2);
}

// TestScaleUpCapToMaxTotalNodesLimit
TEST(max_nodes_total_caps_a_scale_up) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
    rig->policy.flags[FLAG_MAX_NODES_TOTAL] = 3;
    rig_pods(rig, 1, (Resources){1000, 0}, rig_node(rig, rig_pool(rig, 1, 2000)));
    rig_pods(rig, 1, (Resources){3000, 0}, rig_node(rig, rig_pool(rig, 1, 4000)));
    rig_pods(rig, 3, (Resources){4000, 100}, NO_NODE);
    rig_run(rig, 5 * MINUTE);
    CHECK_INT(rig_replicas(rig, 0), 1);
    CHECK_INT(rig_replicas(rig, 1), 2);
}

// TestBinpackingEstimate, the four cases without host ports or topology. Its nodes take 10 pods.
TEST(bin_packing_goes_by_cpu_memory_and_pod_count) {
    const struct {
        Resources capacity, requests;
        int32_t pods, large_pods, limit, nodes, helped;
    } cases[] = {
        {{1000, 2000}, {350, 1000}, 10, 0, 100, 5, 10},
        {{10000, 20000}, {10, 100}, 20, 0, 100, 2, 20},
        {{1000, 5000}, {500, 1000}, 20, 0, 5, 5, 10},
        {{1000, 5000}, {50, 1000}, 10, 10, 5, 5, 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(Rig) rig = rig_new(PROFILE_GEN1);
        rig_pool(rig, 0, 0);
        rig->pools[0].node.capacity = cases[i].capacity;
        rig->pools[0].node.max_pods = 10;
        SimulatedPod pods[2][20];
        const Resources requests[] = {cases[i].requests, {500, 1000}};
        for (uint32_t workload = 0; workload < 2; workload++) {
            Pod pod = pod_new(&rig->spec, (Name){rig_pods(rig, 0, requests[workload], NO_NODE), 1});
            for (size_t j = 0; j < COUNT_OF(pods[0]); j++)
                simulate_pod(&pods[workload][j], &pod);
        }
        Simulation simulation = simulation_new(&rig->spec, &rig->api.sim->arena);
        PodGroup groups[] = {{pods[0], (size_t)cases[i].pods},
                             {pods[1], (size_t)cases[i].large_pods}};
        Expansion result = estimate(&simulation, &(Bin){.node = template_node_info(&rig->spec, 0)},
                                    groups, 2, (size_t)cases[i].limit);
        CHECK_INT(result.nodes, cases[i].nodes);
        CHECK_INT(result.pods, cases[i].helped);
        if (cases[i].large_pods > 0)
            CHECK_INT(result.requests.millicores, 10 * 500);
    }
}

// The pools among which chance decides, as bits.
static unsigned chosen_pools(Expander expander, const Expansion *options, size_t count) {
    unsigned pools = 0;
    Expansion best[RIG_CAPACITY];
    memcpy(best, options, count * sizeof *best);
    for (size_t i = expander_filter(expander, best, count); i > 0; i--)
        pools |= 1U << best[i - 1].pool;
    return pools;
}

// TestLeastWaste
TEST(least_waste_prefers_the_tightest_node) {
    const Resources capacities[] = {{8000, 16000}, {8000, 32000}, {4000, 16000}};
    Expansion options[3];
    for (uint32_t pool = 0; pool < 3; pool++)
        options[pool] = (Expansion){pool, 1, 1, {500, 1000}, capacities[pool], 0};
    CHECK_INT(chosen_pools(EXPANDER_LEAST_WASTE, options, 2), 1 << 0);
    CHECK_INT(chosen_pools(EXPANDER_LEAST_WASTE, options, 3), 1 << 2);
}

// TestMostPods, and what the other two expanders make of the same options.
TEST(chance_decides_among_the_best_options) {
    Expansion options[3];
    for (uint32_t pool = 0; pool < 3; pool++)
        options[pool] =
            (Expansion){.pool = pool, .nodes = 1, .pods = pool > 0, .priority = pool == 1 ? 5 : 10};
    CHECK_INT(chosen_pools(EXPANDER_MOST_PODS, options, 2), 1 << 1);
    CHECK_INT(chosen_pools(EXPANDER_MOST_PODS, options, 3), 1 << 1 | 1 << 2);
    CHECK_INT(chosen_pools(EXPANDER_PRIORITY, options, 3), 1 << 0 | 1 << 2);
    CHECK_INT(chosen_pools(EXPANDER_PRIORITY_THEN_MOST_PODS, options, 3), 1 << 2);
    CHECK_INT(chosen_pools(EXPANDER_RANDOM, options, 3), 7);
}

TEST(a_new_node_has_room_only_beside_its_daemon_sets) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN3);
    rig_pool(rig, 0, 1000);
    rig->workloads[rig_pods(rig, 0, (Resources){200, 0}, NO_NODE)].pod.daemon_set = true;
    rig_pods(rig, 4, (Resources){500, 0}, NO_NODE);
    rig_run(rig, ONE_PASS);
    CHECK_INT(rig_replicas(rig, 0), 4);
}

TEST(very_new_pods_wait_for_the_next_pass) {
    g_autoptr(Rig) rig = rig_new(PROFILE_GEN3);
    rig_pool(rig, 0, 1000);
    Name pod = {rig_pods(rig, 1, (Resources){500, 0}, NO_NODE), 1};
    RIG_EDIT(rig, Pod, pod, it.meta.created = stamp_at(9 * SECOND));
    rig_run(rig, ONE_PASS);
    CHECK_INT(rig_replicas(rig, 0), 0);
    rig_run(rig, ONE_PASS);
    CHECK_INT(rig_replicas(rig, 0), 1);
}

// No scheduler runs here. Each pod may only run in the middle pool, whose nodes have room for two.
TEST(pending_pods_fill_real_nodes_before_they_get_a_new_one) {
    for (int32_t pods = 4; pods <= 5; pods++) {
        g_autoptr(Rig) rig = rig_new(PROFILE_GEN3);
        for (uint32_t pool = 0; pool < 3; pool++) {
            rig_node(rig, rig_pool(rig, 2, 1000));
            rig_node(rig, pool);
        }
        static const bool middle[] = {false, true, false};
        rig->workloads[rig_pods(rig, pods, (Resources){500, 0}, NO_NODE)].pod.pools = middle;
        rig_run(rig, ONE_PASS);
        CHECK_INT(rig_replicas(rig, 1), pods == 4 ? 2 : 3);
        for (uint32_t node = 1; node <= 2; node++)
            CHECK_INT(snapshot_find(rig->autoscaler, (Name){1, node})->bin.node.pods, 2);
    }
}

// Both zones have a full node. A DaemonSet's pod takes 400m or 600m of the second's, and so of its
// template.
TEST(zones_are_balanced_only_while_their_free_resources_differ_by_half_at_most) {
    for (int64_t taken = 400; taken <= 600; taken += 200) {
        g_autoptr(Rig) rig = rig_new(PROFILE_GEN3);
        rig->policy.flags[FLAG_BALANCE_SIMILAR_NODE_GROUPS] = true;
        for (uint32_t pool = 0; pool < 2; pool++)
            rig_pods(rig, 1, (Resources){1000, 0}, rig_node(rig, rig_pool(rig, 1, 1000)));
        rig->pools[1].worker = 0;
        rig->pools[0].priority = 1;
        rig->policy.flags[FLAG_EXPANDER] = EXPANDER_PRIORITY;
        rig->workloads[rig_pods(rig, 1, (Resources){taken, 0}, (Name){1, 1})].pod.daemon_set = true;
        rig_pods(rig, 4, (Resources){400, 0}, NO_NODE);
        rig_run(rig, ONE_PASS);
        CHECK_INT(rig_replicas(rig, 1), taken == 400 ? 2 : 1);
    }
}
