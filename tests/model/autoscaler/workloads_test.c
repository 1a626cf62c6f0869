// What pods ask for, on real nodes, on templates and in a scale-down.
#include <glib.h>

#include "tests/lang/story.h"
#include "tests/test.h"

#define SPREAD                                                                                     \
    "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, "          \
    "whenUnsatisfiable: DoNotSchedule}]"
#define APART                                                                                      \
    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " \
    "kubernetes.io/hostname}]}}"
#define SMALL "capacity: {cpu: 4, memory: 8Gi}"

// The pools' replicas after ten minutes, separated by spaces. A node goes after one unneeded
// minute.
static void check_sizes(const char *pools, const char *workloads, const char *more,
                        const char *policy, const char *names, const char *expected) {
    g_autofree char *text = g_strdup_printf(
        "{duration: 10m, checks: off, world: {preset: bare},"
        " autoscaler: {flags: {scale-down-unneeded-time: 1m}}, pools: [%s], workloads: [%s], %s}",
        pools, workloads, more);
    g_autoptr(RunRecord) run = story_run_with(text, policy);
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    g_autoptr(GString) sizes = g_string_new("");
    for (char **name = each; *name != NULL; name++) {
        const char *replicas = story_final(run, "pool", *name, "replicas"); // a 0 is not recorded
        g_string_append_printf(sizes, name == each ? "%s" : " %s",
                               *replicas != '\0' ? replicas : "0");
    }
    CHECK_TEXT(sizes->str, expected);
}

static void check_growth(const char *pools, const char *workloads, const char *names,
                         const char *expected) {
    check_sizes(pools, workloads, "steps: []", "", names, expected);
}

TEST(selectors_and_taints_decide_which_pool_grows) {
    const char *pools = "{name: plain, replicas: 0, max: 5, " SMALL "},"
                        "{name: gpu, replicas: 0, max: 5, priority: 1, labels: {kind: gpu},"
                        " taints: [{key: gpu, effect: NoSchedule}], " SMALL "}";
#define WEB(more) "{name: web, replicas: 1, requests: {cpu: 3}, " more "}"
    check_growth(pools, WEB(""), "plain gpu", "1 0");
    check_growth(pools, WEB("tolerations: [{key: gpu, operator: Exists}]"), "plain gpu", "0 1");
    check_growth(pools, WEB("nodeSelector: {kind: gpu}"), "plain gpu", "0 0");
}

TEST(memory_counts_as_cpu_does) {
    check_growth("{name: a, replicas: 0, max: 9, " SMALL "}",
                 "{name: web, replicas: 5, requests: {cpu: 100m, memory: 4Gi}}", "a", "3");
    check_growth("{name: a, replicas: 2, max: 2, " SMALL "}",
                 "{name: web, replicas: 2, requests: {cpu: 100m, memory: 4100Mi}}", "a", "2");
}

TEST(anti_affinity_needs_a_node_for_each_pod_and_keeps_them) {
    check_growth("{name: a, replicas: 1, max: 9, " SMALL "}", "{name: web, replicas: 4, " APART "}",
                 "a", "4");
    check_growth("{name: a, replicas: 4, max: 9, " SMALL "}", "{name: web, replicas: 2, " APART "}",
                 "a", "2");
}

TEST(a_spread_constraint_grows_no_zone_beyond_one_that_is_full) {
    check_growth("{name: a, zone: a, replicas: 1, min: 1, max: 9, " SMALL "},"
                 "{name: b, zone: b, replicas: 1, min: 1, max: 2, " SMALL "}",
                 "{name: web, replicas: 9, requests: {cpu: 3}, " SPREAD "}", "a b", "3 2");
}

TEST(a_zones_last_node_goes_only_if_the_simulation_leaves_it_out) {
    const char *text =
        "{duration: 3m, checks: off, autoscaler: {flags: {scale-down-unneeded-time: 1m}},"
        " pools: [{name: a, zone: a, replicas: 1, min: 1, max: 1, " SMALL "},"
        "         {name: b, zone: b, replicas: 1, min: 0, max: 1, " SMALL "}],"
        " workloads: [{name: web, replicas: 2, requests: {cpu: 1}, " SPREAD "}]}";
    g_autoptr(RunRecord) with = story_run_with(text, "simulate-without-node=off");
    g_autoptr(RunRecord) without = story_run(text);
    CHECK_INT(story_when(with, "pool", "b", "replicas", "0"), -1);
    CHECK_INT(story_when(without, "pool", "b", "replicas", "0") / MINUTE, 1);
}

TEST(a_volume_ties_its_pod_to_a_zone) {
    const char *db = "{name: db, kind: StatefulSet, replicas: 2, volume: true, volumeZones: [b, "
                     "b], requests: {cpu: 1}}";
    check_growth("{name: w, zones: [a, b], replicas: 0, max: 8, " SMALL "}", db, "w-z1 w-z2",
                 "0 1");
    check_growth("{name: a, zone: a, replicas: 1, min: 1, max: 1, " SMALL "},"
                 "{name: b, zone: b, replicas: 1, max: 1, capacity: {cpu: 8}}",
                 db, "a b", "1 1");
}

TEST(pods_below_the_cut_off_neither_get_a_node_nor_keep_one) {
#define BATCH(priority) "{name: batch, replicas: 2, requests: {cpu: 3}, priority: " priority "}"
    check_growth("{name: a, replicas: 1, max: 9, " SMALL "}", BATCH("-10"), "a", "2");
    check_growth("{name: a, replicas: 1, max: 9, " SMALL "}", BATCH("-11"), "a", "0");
}

TEST(safe_to_evict_keeps_a_node_or_overrides_a_budget) {
    const char *pools = "{name: a, replicas: 2, max: 2, " SMALL "}";
#define LIGHT(more) "{name: web, replicas: 2, requests: {cpu: 1}, " more "}"
    check_growth(pools, LIGHT(""), "a", "1");
    check_growth(pools, LIGHT("annotations: {safe-to-evict: false}"), "a", "2");
#define GUARDED(more)                                                                              \
    "{duration: 3m, checks: off, autoscaler: {flags: {scale-down-unneeded-time: 1m}},"             \
    " pools: [{name: a, replicas: 2, max: 2, " SMALL                                               \
    "}], workloads: [" LIGHT("pdb: {minAvailable: 2}, " more) "]}"
    g_autoptr(RunRecord) unmarked = story_run(GUARDED(""));
    g_autoptr(RunRecord) marked = story_run(GUARDED("annotations: {safe-to-evict: true}"));
    CHECK_INT(story_requests(unmarked, "autoscaler", "evict", NULL, NULL), 0);
    CU_ASSERT(story_requests(marked, "autoscaler", "evict", NULL, NULL) > 0);
}

TEST(a_pools_own_options_replace_the_flags) {
#define TWO(options) "{name: a, replicas: 2, max: 2, clusterAutoscaler: {" options "}, " SMALL "}"
    check_growth(TWO("scaleDownUnneededTime: 20m"), LIGHT(""), "a", "2");
    check_growth(TWO("scaleDownUtilizationThreshold: 0.2"), LIGHT(""), "a", "2");
    check_sizes(TWO("scaleDownUnreadyTime: 1m"), WEB(""), "steps: [{at: 1s, fail-node: a-2}]", "",
                "a", "1");
    check_sizes("{name: a, replicas: 0, max: 2, priority: 1, clusterAutoscaler: "
                "{maxNodeProvisionTime: 3m}, " SMALL "},"
                "{name: b, replicas: 0, max: 2, " SMALL "}",
                WEB(""), "steps: [{at: 0s, join-fault: {for: 2m}}]", "", "a b", "0 1");
}

TEST(a_node_at_the_threshold_is_a_candidate_from_gen4) {
    const char *pools = "{name: a, replicas: 2, max: 2, " SMALL "}";
    const char *web = "{name: web, replicas: 2, requests: {cpu: 2}}";
    check_sizes(pools, web, "steps: []", "autoscaler=gen3", "a", "2");
    check_sizes(pools, web, "steps: []", "autoscaler=gen4", "a", "1");
}

TEST(max_nodes_total_counts_a_cordoned_node_from_gen4) {
    const char *pools = "{name: a, replicas: 2, min: 2, max: 9, " SMALL "}";
    const char *web = "{name: web, replicas: 9, requests: {cpu: 3}}";
    const char *steps = "steps: [{at: 1s, cordon: a-2}]";
    check_sizes(pools, web, steps, "autoscaler=gen3 max-nodes-total=4", "a", "5");
    check_sizes(pools, web, steps, "autoscaler=gen4 max-nodes-total=4", "a", "4");
}

TEST(a_template_from_the_class_has_kube_proxy_and_room_for_110_pods) {
    check_growth("{name: a, replicas: 0, max: 9, " SMALL "}",
                 "{name: web, replicas: 1, requests: {cpu: 4}}", "a", "0");
    check_growth("{name: a, replicas: 0, max: 9, " SMALL "}",
                 "{name: web, replicas: 1, requests: {cpu: 3900m}}", "a", "1");
    g_autoptr(RunRecord) run = story_run("{duration: 1m, checks: off, autoscaler: true, pools: "
                                         "[{name: a, replicas: 0, max: 99, podsPerNode: 10}],"
                                         " workloads: [{name: web, replicas: 110}]}");
    CHECK_TEXT(story_final(run, "pool", "a", "replicas"), "2");
}

TEST(one_tainted_node_among_others_does_not_stop_a_pool) {
    const char *web = "{name: web, replicas: 3, requests: {cpu: 3}}";
    const char *pools = "{name: a, replicas: 2, min: 2, max: 9, " SMALL "}";
    check_sizes(pools, web, "steps: [{at: 0s, taint: {node: a-1, key: held}}]", "", "a", "3");
    check_sizes(pools, web, "steps: [{at: 0s, taint: {node: 'a-*', key: held}}]", "", "a", "2");
}

TEST(balancing_fills_the_smallest_zone_first_and_respects_each_max) {
    const char *pools = "{name: w-z1, zone: a, replicas: 3, min: 1, max: 9, " SMALL "},"
                        "{name: other, replicas: 0, max: 0},"
                        "{name: w-z2, zone: b, replicas: 1, min: 1, max: 9, " SMALL "},"
                        "{name: w-z3, zone: c, replicas: 1, min: 1, max: 2, " SMALL "}";
    check_growth(pools, "{name: web, replicas: 8, requests: {cpu: 3}}", "w-z1 w-z2 w-z3", "3 3 2");
    check_growth(pools, "{name: web, replicas: 12, requests: {cpu: 3}}", "w-z1 w-z2 w-z3", "5 5 2");
}

TEST(a_fixed_pools_missing_node_counts_as_upcoming) {
    check_sizes("{name: fixed, replicas: 1, " SMALL "}, {name: spare, replicas: 0, max: 1, " SMALL
                "}",
                "{name: web, replicas: 0, requests: {cpu: 3}}",
                "steps: [{at: 1s, join-fault: {for: 1h}}, {at: 5s, delete-machine: fixed-1},"
                " {at: 3m, scale-workload: {name: web, replicas: 1}}]",
                "", "fixed spare", "1 0");
}

TEST(new_limits_and_new_pools_reach_the_autoscaler) {
    const char *web = "{name: web, replicas: 3, requests: {cpu: 3}}";
    check_sizes("{name: a, replicas: 1, max: 1, " SMALL "}", web,
                "steps: [{at: 1m, configure: {pool: a, max: 2}}]", "", "a", "2");
    check_sizes("{name: a, replicas: 1, max: 1, " SMALL
                "}, {name: b, absent: true, replicas: 0, max: 5, " SMALL "}",
                web, "steps: [{at: 1m, add-pool: b}]", "", "a b", "1 2");
    check_sizes("{name: a, replicas: 0, max: 5, priority: 1, " SMALL
                "}, {name: b, replicas: 0, max: 5, " SMALL "}",
                "{name: web, replicas: 0, requests: {cpu: 3}}",
                "steps: [{at: 1m, configure: {pool: b, priority: 2}}, {at: 2m, scale-workload: "
                "{name: web, replicas: 1}}]",
                "", "a b", "0 1");
}

TEST(only_gardener_takes_a_deleted_pool_off_the_command_line) {
    const char *pools =
        "{name: a, replicas: 0, max: 5, " SMALL "}, {name: old, replicas: 0, max: 1}";
    const char *web = "{name: web, replicas: 0, requests: {cpu: 3}}";
#define DELETION                                                                                   \
    "steps: [{at: 1m, delete-pool: old}, {at: 3m, scale-workload: {name: web, replicas: 1}}]"
    check_sizes(pools, web, "defaults: binary, " DELETION, "", "a", "0");
    check_sizes(pools, web, "defaults: gardener, " DELETION, "", "a", "1");
}
