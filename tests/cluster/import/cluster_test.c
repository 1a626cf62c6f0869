// What the importer makes of a cluster.
#include <string.h>

#include "tests/cluster/import/importer.h"
#include "tests/lang/story.h"

#define POOL "{kind: MachineDeployment, metadata: {name: worker}, spec: {replicas: 3}}\n---\n"

static const char *imported_fixtures(const char *names) {
    g_autofree char *dump = fixtures(names);
    return imported(dump);
}

TEST(a_whole_cluster_keeps_its_pools_and_workloads) {
    const char *text = imported_fixtures("target shoot control");
    CHECK_CONTAINS(scenario_value(text, "pools.main-z2"),
                   "{name: main-z2, replicas: 1, zone: eu-1b, min: 1, max: 3, drainTimeout: 30m0s, "
                   "capacity: {cpu: 3920m, memory: 14Gi}, ");
    CHECK_TEXT(scenario_value(text, "pools.main-z2.machines"),
               "[{name: shoot--demo--shop-main-z2-7c9d4-xxxxx, node: ip-10-0-0-3}]");
    CHECK_TEXT(scenario_value(text, "pools.db-z1.strategy"), "InPlaceUpdate");
    CHECK_TEXT(
        scenario_value(text, "workloads.web"),
        "{name: web, replicas: 3, requests: {cpu: 500m, memory: 1Gi}, pdb: {minAvailable: 2}, "
        "placement: {ip-10-0-0-1: 1, ip-10-0-0-2: 1, ip-10-0-0-3: 1}}");
    CHECK_CONTAINS(scenario_value(text, "workloads.postgres"),
                   "{name: postgres, replicas: 2, requests: {cpu: 2, memory: 8Gi}, volume: true, "
                   "terminationGracePeriod: 2m, pdb: {maxUnavailable: 50%}, "
                   "nodeSelector: {worker.gardener.cloud/pool: db}, ");
    CHECK_TEXT(scenario_value(text, "workloads.proxy"),
               "{name: proxy, daemonSet: true, requests: {cpu: 20m}}");
    CHECK_TEXT(scenario_value(text, "autoscaler.flags"),
               "{expander: \"priority,least-waste\", scale-down-unneeded-time: 20m0s}");
    CHECK_TEXT(scenario_value(text, "initial"), "");
    CHECK_CONTAINS(text, "# - Objects of kind Secret\n");
}

TEST(a_shoot_alone_gets_gardeners_defaults) {
    const char *text = imported_fixtures("shoot");
    CHECK_TEXT(scenario_value(text, "pools.main"),
               "{name: main, replicas: 3, zones: [eu-1a, eu-1b], min: "
               "3, max: 7, maxSurge: 2, drainTimeout: 30m0s}");
    CHECK_TEXT(scenario_value(text, "pools.db.disableHealthTimeout"), "true");
    CHECK_TEXT(scenario_value(text, "world"), "{nodeMonitorGrace: 50s}");
}

TEST(every_subset_of_kinds_runs_and_passes_and_holds_no_secret) {
    static const char *const kinds[] = {
        "Shoot", "MachineDeployment", "MachineSet", "Machine", "MachineClass", "Node", "Pod"};
    g_autofree char *whole = fixtures("shoot control target");
    for (unsigned absent = 0; absent < 1U << COUNT_OF(kinds); absent++) {
        g_autoptr(GString) dump = g_string_new(whole);
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            g_autofree char *line = g_strdup_printf("\n%skind: %s\n", i == 0 ? "" : "  ", kinds[i]);
            if (absent >> i & 1)
                g_string_replace(dump, line, i == 0 ? "\nkind: Other\n" : "\n  kind: Other\n", 0);
        }
        const char *text = imported(dump->str);
        if ((absent | 1U << 4) == (1U << COUNT_OF(kinds)) - 1) {
            CHECK_CONTAINS(text, "error: nothing in the input describes a pool");
            continue;
        }
        CHECK_LACKS(text, "HIDDEN");
        g_autoptr(RunRecord) run = story_run(text);
        CU_ASSERT(run->passed);
        int nodes = 0;
        g_autoptr(Scenario) scenario = scenario_parse(text, "imported", NULL, NULL);
        for (uint32_t i = 0; scenario != NULL && i < scenario->cases[0].spec.pool_count; i++)
            nodes += scenario->cases[0].spec.pools[i].replicas;
        CHECK_INT(nodes, 5);
    }
}

TEST(order_and_repetition_do_not_matter) {
    g_autofree char *first = g_strdup(imported_fixtures("shoot control target"));
    CHECK_TEXT(imported_fixtures("target control target shoot shoot"), first);
}

TEST(an_unsettled_cluster_goes_on_from_where_it_was) {
    const char *text = imported_fixtures("unsettled");
    CHECK_TEXT(scenario_value(text, "pools.worker.machines.1"), "{name: worker-a1-a, node: a}");
    CHECK_CONTAINS(text, "{machine: worker-a1-a, phase: Unknown, since: 8m}");
    CHECK_CONTAINS(text, "{machine: worker-a1-b, preserve: now, priority: 5}");
    CHECK_CONTAINS(text, "{delete-machine: {machine: worker-a1-e, since: 2m}}");
    CHECK_CONTAINS(text, "{cordon: c}");
    CHECK_CONTAINS(text, "{cordon: d, as: autoscaler}");
    CHECK_CONTAINS(text, "{node: c, key: example.com/repair, effect: PreferNoSchedule}");
    CHECK_CONTAINS(text, "trigger-deletion: \"worker-a1-d~{now-10s},gone~{now-1h}\"");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed);
    CHECK_INT(story_when(run, "machine", "worker-a1-a", "phase", "Failed") / MINUTE, 2);
    CHECK_TEXT(story_final(run, "machine", "worker-a1-b", "preserved"), "true");
    CHECK_TEXT(story_final(run, "node", "c", "unschedulable"), "true");
    CHECK_TEXT(story_final(run, "machine", "worker-a1-d", "exists"), "false");
    CHECK_TEXT(story_final(run, "machine", "worker-a1-e", "exists"), "false");
    CHECK_TEXT(story_final(run, "machine", "worker-a1-f", "exists"), "true");
    CHECK_INT(story_requests(run, "machineset", "create", NULL, NULL), 1);
}

TEST(a_config_pool_goes_on_updating) {
    const char *text = imported_fixtures("openshift");
    CHECK_TEXT(
        scenario_value(text, "pools.worker"),
        "{name: worker, manager: mco, replicas: 2, maxUnavailable: 50%, machines: [w1, w0]}");
    CHECK_CONTAINS(scenario_value(text, "pools.master.taints"), "node-role.kubernetes.io/master");
    CHECK_TEXT(scenario_value(text, "initial"), "[{rollout: worker}]");
    CHECK_CONTAINS(text, "MachineSet.machine.openshift.io\n");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed && story_when(run, "node", "w0", "rebooting", "true") > 0);
}

static void add_machine(GString *dump, int number, const char *metadata, const char *status) {
    g_string_append_printf(
        dump,
        "{kind: Machine, metadata: {name: m%d, ownerReferences: [{name: worker-a}], %s}, "
        "status: {currentStatus: {%s}}}\n---\n",
        number, metadata, status);
}

TEST(a_preserved_failed_machine_stays_and_what_all_share_is_said_once) {
    g_autoptr(GString) dump = g_string_new(POOL);
    for (int i = 0; i < 3; i++)
        add_machine(dump, i,
                    "creationTimestamp: '2026-01-01T00:00:00Z', annotations: "
                    "{node.machine.sapcloud.io/preserve: when-failed}",
                    i > 0 ? "phase: Running"
                          : "phase: Failed, preserveExpiryTime: '2026-01-02T00:00:00Z'");
    const char *text = imported(dump->str);
    CHECK_CONTAINS(text, "{annotate: {machine: [m0, m1, m2], preserve: when-failed}}");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed);
    CHECK_TEXT(story_final(run, "machine", "m0", "phase"), "Failed");
    CHECK_TEXT(story_final(run, "machine", "m0", "exists"), "true");
}

static bool selects(const char *selector) {
    g_autofree char *dump = g_strdup_printf(
        POOL
        "{kind: Pod, metadata: {name: web, namespace: a, labels: {app: web, tier: front}}}\n---\n"
        "{kind: PodDisruptionBudget, metadata: {name: b, namespace: a}, spec: {minAvailable: 1, "
        "selector: %s}}\n---\n"
        "{kind: PodDisruptionBudget, metadata: {name: b, namespace: z}, spec: {minAvailable: 1, "
        "selector: {}}}",
        selector);
    return *scenario_value(imported(dump), "workloads.web.pdb") != '\0';
}

TEST(budgets_select_as_kubernetes_does) {
    CU_ASSERT(selects("{}") && !selects("null"));
    CU_ASSERT(selects("{matchLabels: {tier: front, app: web}}"));
    CU_ASSERT(!selects("{matchLabels: {app: we}}") && !selects("{matchLabels: {app: web, x: y}}"));
    CU_ASSERT(selects("{matchExpressions: [{key: tier, operator: Exists}]}"));
    CU_ASSERT(!selects("{matchExpressions: [{key: tier, operator: DoesNotExist}]}"));
    CU_ASSERT(selects("{matchExpressions: [{key: x, operator: NotIn, values: [y]}]}"));
    CU_ASSERT(!selects("{matchExpressions: [{key: app, operator: NotIn, values: [db, web]}]}"));
}

TEST(requests_are_the_schedulers) {
    const char *text = imported(POOL "{kind: Pod, metadata: {name: web}, spec: {containers: "
                                     "[{resources: {requests: {cpu: 1, memory: 1Gi}}}],"
                                     " initContainers: [{restartPolicy: Always, resources: "
                                     "{requests: {cpu: 100m, memory: 1Gi}}},"
                                     " {resources: {requests: {cpu: 2}}}]}}");
    CHECK_TEXT(scenario_value(text, "workloads.web.requests"), "{cpu: 2100m, memory: 2Gi}");
}

TEST(many_workloads_stay_short_and_keep_their_pods_and_budgets) {
    g_autoptr(GString) dump = g_string_new(POOL);
    for (int i = 0; i < 200; i++) {
        g_string_append_printf(
            dump,
            "{kind: Pod, metadata: {name: p%d, labels: {app: a%d}}, spec: {containers: "
            "[{resources: {requests: {cpu: %dm}}}]}}\n---\n",
            i, i, 600 + 4 * i);
        if (i % 4 == 0)
            g_string_append_printf(
                dump,
                "{kind: PodDisruptionBudget, metadata: {name: b%d}, spec: {maxUnavailable: 1, "
                "selector: {matchLabels: {app: a%d}}}}\n---\n",
                i, i);
    }
    const char *text = imported(dump->str);
    CHECK_TEXT(scenario_value(text, "workloads"),
               "[{name: guarded, copies: 50, replicas: 1, requests: "
               "{cpu: 992m}, pdb: {maxUnavailable: 1}}, "
               "{name: stateless, replicas: 150, requests: {cpu: 1}}]");
    g_autoptr(RunRecord) run = story_run(text);
    CHECK_TEXT(story_final(run, "workload", "guarded-c50", "ready"), "1");
}

TEST(names_cannot_break_out_of_comments) {
    const char *text =
        imported(POOL "{kind: X, apiVersion: \"X\\nsteps: 1\\u2028\\e[31m\\rseed: 1/v1\"}");
    CHECK_TEXT(scenario_value(text, "steps"), "");
    CHECK_TEXT(story_error(text), "");
    CHECK_LACKS(text, "\033");
}
