#include "tests/lang/story.h"
#include "tests/test.h"

#define REAL "shoot--dev--app-worker-z1-7fb57-q7xcx"

TEST(a_real_name_serves_in_steps_and_results_and_so_does_the_number) {
    static const char *const names[] = {REAL, "ip-10-0-0-7", "worker-2", "shoot--*"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 10m, pools: [{name: worker, replicas: 2, sets: [worker-7fb57],"
            "  machines: [first, {name: " REAL ", node: ip-10-0-0-7}]}],"
            " steps: [{at: 1s, delete-machine: '%s'}]}",
            names[i]);
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_TEXT(story_final(run, "machine", REAL, "exists"), "false");
        CHECK_TEXT(story_final(run, "vm", REAL, "exists"), "false");
        CHECK_TEXT(story_final(run, "node", "ip-10-0-0-7", "exists"), "false");
        CHECK_TEXT(story_final(run, "node", "first", "exists"), "true");
        CHECK_TEXT(story_final(run, "machine", "worker-3", "set"), "worker-7fb57");
    }
}

TEST(a_node_may_differ_from_its_pool) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 1m, checks: off, pools: [{name: w, manager: mco, replicas: 3, capacity: {cpu: "
        "1},"
        "   machines: [w-0, {name: w-1, capacity: {cpu: 3}, labels: {big: yes}}, w-2]}],"
        " workloads: [{name: web, replicas: 9, requests: {cpu: 1}, nodeSelector: {big: yes}}]}");
    CHECK_TEXT(story_final(run, "node", "w-1", "pods"), "3");
    CHECK_TEXT(story_final(run, "workload", "web", "pending"), "6");
}

TEST(a_latency_s_range_is_drawn_once_by_the_seed) {
    Time times[3];
    for (int i = 0; i < 3; i++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 1m, seed: %d, world: {apiLatency: %s}, pools: [{name: w, replicas: 1}],"
            " steps: [{at: 10s, scale: {pool: w, replicas: 2}}]}",
            i / 2, i == 0 ? "200ms" : "100ms..300ms");
        g_autoptr(RunRecord) run = story_run(text);
        times[i] = story_when(run, "machine", "w-2", "exists", "true");
    }
    CU_ASSERT_TRUE(times[0] == times[1] && times[1] != times[2]);
}

TEST(what_cannot_be_meant_or_modelled_is_refused) {
    static const struct {
        const char *pool, *workload, *message;
    } cases[] = {
        {"machines: [x, x]", "", "there is a machine named 'x' already"},
        {"machines: [w-7]", "", "'w-7' is also the name of number 7"},
        {"machines: [x], zones: [a, b]", "", "write a pool for each zone"},
        {"labels: {topology.kubernetes.io/zone: a}", "", "by itself"},
        {"clusterAutoscaler: {scaleDownUtilizationThreshold: 50}", "", "from 0 to 1"},
        {"", "startupTime: 2m..1m", "ends before it starts"},
        {"", "placement: {w-3: 1}", "none of the nodes at the start"},
        {"", "placement: {w-1: 2}", "more pods than"},
        {"zone: a", "volumeZones: [a]", "needs 'volume: true'"},
        {"zone: a", "volume: true, volumeZones: [b]", "unknown zone 'b'"},
        {"", "tolerations: [{value: x}]", "'operator: Exists'"},
        {"", "tolerations: [{key: k, operator: Exists, value: x}]", "'operator: Exists'"},
        {"", "affinity: {podAffinity: {}}", "podAffinity"},
        {"", "topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]", "not modelled"},
        {"",
         "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, labelSelector: "
         "{matchLabels: {app: db}}}]",
         "own pods"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text = g_strdup_printf("{duration: 1m, pools: [{name: w, replicas: 2, "
                                                "%s}], workloads: [{name: web, replicas: 1, %s}]}",
                                                cases[i].pool, cases[i].workload);
        CHECK_CONTAINS(story_error(text), cases[i].message);
    }
}
