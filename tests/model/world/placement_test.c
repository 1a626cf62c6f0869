// Where pods go, as scenarios describe them.
#include "tests/lang/story.h"
#include "tests/test.h"

// The pods on each of the nodes, which are separated by spaces, at that time.
static const char *pods_at(const char *keys, const char *nodes, Time time) {
    static char counts[100];
    g_autofree char *text = g_strdup_printf("{duration: 10m, checks: off, %s}", keys);
    g_autoptr(RunRecord) run = story_run(text);
    g_auto(GStrv) names = g_strsplit(nodes, " ", -1);
    *counts = '\0';
    for (char **name = names; *name != NULL; name++) {
        const char *count = story_value(run, "node", *name, "pods", time);
        g_strlcat(counts, name == names ? "" : " ", sizeof counts);
        g_strlcat(counts, *count != '\0' ? count : "0", sizeof counts);
    }
    return counts;
}

static const char *pods_of(const char *keys, const char *nodes) {
    return pods_at(keys, nodes, 10 * MINUTE);
}

#define THREE "pools: [{name: w, manager: mco, replicas: 3, capacity: {cpu: 4, memory: 16Gi}}], "
#define W123 "w-1 w-2 w-3"

static const char *six_pods_with(const char *keys) {
    g_autofree char *text =
        g_strdup_printf("pools: [{name: a, replicas: 1, zone: x, labels: {disk: ssd, cores: 4}},"
                        "        {name: b, replicas: 1, zone: y, labels: {cores: 8}},"
                        "        {name: c, replicas: 1, taints: [{key: dedicated, value: db}]}],"
                        "workloads: [{name: web, replicas: 6, %s}]",
                        keys);
    return pods_of(text, "a-1 b-1 c-1");
}

#define AFFINITY(terms)                                                                            \
    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "                   \
    "{nodeSelectorTerms: [" terms "]}}}"
#define TERM(requirement) "{matchExpressions: [{" requirement "}]}"

TEST(selectors_and_taints_choose_nodes) {
    static const struct {
        const char *keys, *pods;
    } cases[] = {
        {"pool: [c, a]", "6 0 0"},
        {"nodeSelector: {disk: ssd}", "6 0 0"},
        {"nodeSelector: {disk: ssd, cores: 8}", "0 0 0"},
        {"nodeSelector: {topology.kubernetes.io/zone: y}", "0 6 0"},
        {"nodeSelector: {kubernetes.io/hostname: b-1}", "0 6 0"},
        {"nodeSelector: {worker.gardener.cloud/pool: b}", "0 6 0"},
        {AFFINITY(TERM("key: disk, operator: NotIn, values: [ssd]")), "0 6 0"},
        {AFFINITY(TERM("key: disk, operator: Exists")), "6 0 0"},
        {AFFINITY(TERM("key: disk, operator: DoesNotExist")), "0 6 0"},
        {AFFINITY(TERM("key: cores, operator: Gt, values: [4]")), "0 6 0"},
        {AFFINITY(TERM("key: cores, operator: Lt, values: [8]")), "6 0 0"},
        {AFFINITY(TERM("key: kubernetes.io/hostname, operator: In, values: [a-1]")), "6 0 0"},
        {AFFINITY(
             TERM("key: disk, operator: Exists") "," TERM("key: cores, operator: In, values: [8]")),
         "3 3 0"},
        {"pool: c, tolerations: [{key: dedicated, value: db}]", "0 0 6"},
        {"pool: c, tolerations: [{key: dedicated, operator: Exists}]", "0 0 6"},
        {"pool: c, tolerations: [{operator: Exists}]", "0 0 6"},
        {"pool: c, tolerations: [{key: dedicated}]", "0 0 0"},
        {"pool: c, tolerations: [{key: other, operator: Exists}]", "0 0 0"},
        {"pool: c, tolerations: [{operator: Exists, effect: NoExecute}]", "0 0 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_TEXT(six_pods_with(cases[i].keys), cases[i].pods);
}

TEST(a_workload_is_spread_first_and_then_requests_count) {
    CHECK_TEXT(
        pods_of(THREE
                "workloads: [{name: big, replicas: 1, requests: {cpu: 3}, placement: {w-1: 1}},"
                "{name: tiny, replicas: 6, requests: {cpu: 10m}, placement: {w-2: 6}},"
                "{name: web, replicas: 3, requests: {cpu: 100m}}]",
                W123),
        "2 7 1");
    CHECK_TEXT(
        pods_of(
            THREE
            "workloads: [{name: big, replicas: 2, requests: {cpu: 3}, placement: {w-1: 1, w-3: 1}},"
            "{name: tiny, replicas: 6, requests: {cpu: 10m, memory: 1Mi}, placement: {w-2: 6}},"
            "{name: web, replicas: 1, requests: {cpu: 100m}}]",
            W123),
        "1 7 1");
}

TEST(bin_packing_fills_the_fullest_node) {
    CHECK_TEXT(pods_of(THREE "world: {schedulerProfile: bin-packing}, workloads: [{name: a, "
                             "replicas: 1, requests: {cpu: 1}, placement: {w-2: 1}},"
                             "{name: b, copies: 4, replicas: 1, requests: {cpu: 1}}]",
                       W123),
               "1 4 0");
}

// Both as on a real cluster.
TEST(soft_taints_are_weighed) {
#define SOFT(node, key) "{at: 1s, taint: {node: " node ", key: " key ", effect: PreferNoSchedule}},"
    CHECK_TEXT(pods_of(THREE
                       "workloads: [{name: web, replicas: 0, requests: {cpu: 100m, memory: "
                       "128Mi}}], steps: [" SOFT(
                           "w-1", "one") "{at: 2s, scale-workload: {name: web, replicas: 30}}]",
                       W123),
               "0 15 15");
    CHECK_TEXT(
        pods_of(THREE "workloads: [{name: web, replicas: 0, requests: {cpu: 100m, memory: "
                      "128Mi}}], steps: [" SOFT("w-*", "one")
                          SOFT("w-1", "two") "{at: 2s, scale-workload: {name: web, replicas: 18}}]",
                W123),
        "2 8 8");
}

TEST(a_schedule_can_break_a_tie_the_other_way) {
    CHECK_TEXT(
        pods_of(THREE "workloads: [{name: web, replicas: 0}], steps: [{at: 1s, scale-workload: "
                      "{name: web, replicas: 1}}],"
                      "schedule: [{pick: other, actor: world, verb: order, kind: node, name: w-3}]",
                W123),
        "0 0 1");
}

TEST(seeds_break_ties_every_way) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int seed = 1; seed <= 20; seed++) {
        g_autofree char *keys =
            g_strdup_printf(THREE "seed: %d, workloads: [{name: web, replicas: 0}],"
                                  "steps: [{at: 1s, scale-workload: {name: web, replicas: 1}}]",
                            seed);
        g_hash_table_add(seen, (char *)g_intern_string(pods_of(keys, W123)));
    }
    CHECK_INT(g_hash_table_size(seen), 3);
}

#define ANTI(strictness) "affinity: {podAntiAffinity: {" strictness "}}"
#define BY_HOST "topologyKey: kubernetes.io/hostname"

TEST(anti_affinity_keeps_a_workload_s_pods_apart) {
    CHECK_TEXT(pods_of(THREE "workloads: [{name: web, replicas: 5, " ANTI(
                           "requiredDuringSchedulingIgnoredDuringExecution: [{" BY_HOST "}]") "}]",
                       W123),
               "1 1 1");
#define PACKED(more)                                                                               \
    THREE "world: {schedulerProfile: bin-packing}, workloads: [{name: web, replicas: 3, "          \
          "requests: {cpu: 1},"                                                                    \
          "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, "                \
          "whenUnsatisfiable: ScheduleAnyway}]," more "}]"
    CHECK_TEXT(pods_of(PACKED(""), W123), "3 0 0");
    CHECK_TEXT(
        pods_of(PACKED(ANTI(
                    "preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {" BY_HOST
                    "}}]")),
                W123),
        "1 1 1");
}

#define ZONES "pools: [{name: w, manager: mco, replicas: 3, zones: [a, b, c]}], "
#define SPREAD(more)                                                                               \
    "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, " more "}]"

TEST(a_closed_zone_holds_up_a_strict_spread_until_its_last_node_is_gone) {
    const char *keys = ZONES "workloads: [{name: web, replicas: 0, " SPREAD(
        "maxSkew: 2") "}], steps: [{at: 1s, cordon: w-3},"
                      "{at: 2s, scale-workload: {name: web, replicas: 8}}, {at: 5m, delete-node: "
                      "w-3}]";
    CHECK_TEXT(pods_at(keys, W123, MINUTE), "2 2 0");
    CHECK_TEXT(pods_of(keys, W123), "4 4 0");
    CHECK_TEXT(
        pods_of(ZONES "workloads: [{name: web, replicas: 8, " SPREAD("minDomains: 4") "}]", W123),
        "1 1 1");
}

TEST(a_volume_ties_its_pod_to_a_zone_and_holds_up_no_other) {
    const char *keys = ZONES
        "workloads: [{name: db, replicas: 3, volume: true, volumeZones: [c, b]}], steps: ["
        "{at: 1s, cordon: [w-2, w-3]}, {at: 2s, taint: {node: w-*, key: out, effect: NoExecute}},"
        "{at: 2m, untaint: {node: w-*, key: out}}, {at: 5m, uncordon: w-2}]";
    CHECK_TEXT(pods_at(keys, W123, MINUTE), "0 0 0");
    CHECK_TEXT(pods_at(keys, W123, 3 * MINUTE), "1 0 0");
    CHECK_TEXT(pods_of(keys, W123), "1 1 0");
}

TEST(no_execute_evicts_each_pod_when_its_toleration_ends) {
    const char *keys =
        THREE "workloads: [{name: a, replicas: 1, placement: {w-1: 1}},"
              "{name: b, replicas: 1, placement: {w-1: 1}, tolerations: [{key: out, "
              "tolerationSeconds: 120}]},"
              "{name: c, replicas: 1, placement: {w-1: 1}, tolerations: [{key: out}]}],"
              "steps: [{at: 1m, taint: {node: w-1, key: out, effect: NoExecute}}]";
    CHECK_TEXT(pods_at(keys, "w-1", 200 * SECOND), "2");
    CHECK_TEXT(pods_at(keys, "w-1", 201 * SECOND), "1");
    CHECK_TEXT(pods_of(keys, "w-1"), "1");
}

static RunRecord *with_priorities(const char *more) {
    g_autofree char *text =
        g_strdup_printf("{duration: 5m, checks: off, pools: [{name: w, manager: mco, replicas: 2, "
                        "capacity: {cpu: 4}}],"
                        " workloads: [{name: spare, replicas: 3, priority: -5, requests: {cpu: 1}, "
                        "placement: {w-2: 3}},"
                        "   {name: plain, replicas: 5, requests: {cpu: 1}},"
                        "   {name: urgent, replicas: 0, priority: 9, requests: {cpu: 2}, %s}],"
                        " steps: [{at: 1m, scale-workload: {name: urgent, replicas: 1}},"
                        "   {at: 3m, scale-workload: {name: plain, replicas: 1}}]}",
                        more);
    return story_run(text);
}

TEST(a_pod_preempts_as_few_and_as_low_pods_as_it_can) {
    g_autoptr(RunRecord) run = with_priorities("");
    CHECK_TEXT(story_value(run, "workload", "spare", "pending", 2 * MINUTE), "2");
    CHECK_TEXT(story_value(run, "workload", "plain", "ready", 2 * MINUTE), "5");
    CHECK_INT(story_when(run, "workload", "urgent", "ready", "1"), 90300);
    g_autoptr(RunRecord) polite = with_priorities("preemptionPolicy: Never");
    CU_ASSERT_TRUE(story_when(polite, "workload", "urgent", "ready", "1") > 3 * MINUTE);
}

TEST(a_pod_that_could_not_preempt_does_so_when_a_full_node_opens) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 5m, checks: off, pools: [{name: w, manager: mco, replicas: 1, podsPerNode: 1}],"
        " workloads: [{name: low, replicas: 1}, {name: high, replicas: 0, priority: 1}],"
        " steps: [{at: 1s, cordon: w-1}, {at: 2s, scale-workload: {name: high, replicas: 1}},"
        "   {at: 1m, uncordon: w-1}]}");
    CHECK_INT(story_when(run, "workload", "high", "ready", "1"), 90300);
}

TEST(the_more_important_pod_is_scheduled_first) {
#define RIVALS(replicas)                                                                           \
    "pools: [{name: w, manager: mco, replicas: 1, capacity: {cpu: 2}}], workloads: [{name: low, "  \
    "requests: {cpu: 1}, replicas: " replicas "},"                                                 \
    "{name: high, priority: 1, preemptionPolicy: Never, requests: {cpu: 2}, replicas: " replicas   \
    "}]"
    CHECK_TEXT(pods_of(RIVALS("2"), "w-1"), "1");
    CHECK_TEXT(pods_of(RIVALS("0") ", steps: [{at: 1s, cordon: w-1}, {at: 2s, scale-workload: "
                                   "{name: low, replicas: 2}},"
                                   "{at: 3s, scale-workload: {name: high, replicas: 1}}, {at: 4s, "
                                   "uncordon: w-1}]",
                       "w-1"),
               "1");
}

TEST(a_daemon_set_with_tolerations_keeps_off_other_tainted_pools) {
    g_autoptr(RunRecord) run = story_run("{duration: 1m, pools: [{name: a, replicas: 1}, {name: b, "
                                         "replicas: 2, taints: [{key: gpu}]},"
                                         "   {name: c, replicas: 4, taints: [{key: db}]}],"
                                         " workloads: [{name: all, kind: DaemonSet}, {name: some, "
                                         "kind: DaemonSet, tolerations: [{key: gpu}]}]}");
    CHECK_TEXT(story_final(run, "workload", "all", "ready"), "7");
    CHECK_TEXT(story_final(run, "workload", "some", "ready"), "3");
}

// Beyond the size at which every node is scored.
TEST(a_large_cluster_spreads_each_workload_too) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 1m, pools: [{name: w, manager: mco, replicas: 90, zones: [a, b, c]}],"
                  " workloads: [{name: web, replicas: 270}]}");
    for (int node = 1; node <= 90; node++) {
        g_autofree char *name = g_strdup_printf("w-%d", node);
        CHECK_TEXT(story_final(run, "node", name, "pods"), "3");
    }
}

// pickOneNodeForPreemption: a broken budget weighs more than the victim's priority.
TEST(a_pod_preempts_where_it_breaks_no_budget) {
    for (int kept = 0; kept <= 1; kept++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 2m, checks: off, pools: [{name: w, manager: mco, replicas: 2, "
            "podsPerNode: 1}], workloads: [{name: low, replicas: 1, pdb: {minAvailable: %d}},"
            " {name: middle, replicas: 1, priority: 1, preemptionPolicy: Never},"
            " {name: high, replicas: 0, priority: 2}],"
            " steps: [{at: 1s, scale-workload: {name: high, replicas: 1}}]}",
            kept);
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_TEXT(story_final(run, "workload", "low", "ready"), kept ? "1" : "0");
        CHECK_TEXT(story_final(run, "workload", "middle", "ready"), kept ? "0" : "1");
    }
}
