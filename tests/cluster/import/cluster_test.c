// What the importer makes of a cluster.
#include <string.h>

#include "tests/cluster/import/importer.h"
#include "tests/lang/story.h"

#define POOL "{kind: MachineDeployment, metadata: {name: worker}, spec: {replicas: 3}}\n---\n"

static const char *imported_fixtures(const char *names) {
    g_autofree char *dump = fixtures(names);
    return imported(dump);
}

// The value at a path of doc_at_path's, on one line.
static const char *value(const char *scenario, const char *path) {
    static char *line;
    g_autoptr(Doc) doc = doc_parse(scenario, "imported", NULL);
    const Doc *found = doc_at_path(doc, path);
    g_free(line);
    return line = found != NULL ? doc_to_line(found) : g_strdup("");
}

TEST(a_whole_cluster_keeps_its_pools_and_workloads) {
    const char *text = imported_fixtures("target shoot control");
    CHECK_TEXT(value(text, "pools.main-z2"),
               "{name: main-z2, replicas: 1, zone: eu-1b, min: 1, max: 3, drainTimeout: 30m0s, "
               "capacity: {cpu: 3920m, memory: 14Gi}}");
    CHECK_TEXT(value(text, "pools.db-z1.strategy"), "InPlaceUpdate");
    CHECK_TEXT(value(text, "workloads.web"),
               "{name: web, replicas: 3, pool: [main-z1, main-z2], requests: {cpu: 500m, memory: "
               "1Gi}, pdb: {minAvailable: 2}}");
    CHECK_TEXT(value(text, "workloads.postgres"),
               "{name: postgres, replicas: 2, pool: [db-z1], requests: {cpu: 2, memory: 8Gi}, "
               "volume: true, terminationGracePeriod: 120s, pdb: {maxUnavailable: 50%}}");
    CHECK_TEXT(value(text, "workloads.proxy"),
               "{name: proxy, daemonSet: true, requests: {cpu: 20m}}");
    CHECK_TEXT(value(text, "autoscaler.flags"),
               "{expander: \"priority,least-waste\", scale-down-unneeded-time: 20m0s}");
    CHECK_TEXT(value(text, "initial"), "");
    CHECK_CONTAINS(text, "# - Objects of kind Secret\n");
}

TEST(a_shoot_alone_gets_gardeners_defaults) {
    const char *text = imported_fixtures("shoot");
    CHECK_TEXT(value(text, "pools.main"), "{name: main, replicas: 3, zones: [eu-1a, eu-1b], min: "
                                          "3, max: 7, maxSurge: 2, drainTimeout: 30m0s}");
    CHECK_TEXT(value(text, "pools.db.disableHealthTimeout"), "true");
    CHECK_TEXT(value(text, "world"), "{nodeMonitorGrace: 50s}");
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
    CHECK_CONTAINS(text, "# worker-1 is machine worker-a1-a, node a.\n");
    CHECK_CONTAINS(text, "{machine: worker-1, phase: Unknown, since: 8m}");
    CHECK_CONTAINS(text, "{machine: worker-2, preserve: now, priority: 5}");
    CHECK_CONTAINS(text, "{delete-machine: {machine: worker-5, since: 2m}}");
    CHECK_CONTAINS(text, "{cordon: worker-3}");
    CHECK_CONTAINS(text, "{cordon: worker-4, as: autoscaler}");
    CHECK_CONTAINS(text, "{node: worker-3, key: example.com/repair, effect: PreferNoSchedule}");
    CHECK_CONTAINS(text, "trigger-deletion: \"worker-4~{now-10s}\"");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed);
    Time failed = story_when(run, "machine", "worker-1", "phase", "Failed");
    CU_ASSERT(failed >= 2 * MINUTE && failed < 4 * MINUTE);
    CHECK_TEXT(story_final(run, "machine", "worker-2", "preserved"), "true");
    CHECK_TEXT(story_final(run, "node", "worker-3", "unschedulable"), "true");
    CHECK_TEXT(story_final(run, "machine", "worker-4", "exists"), "false");
    CHECK_TEXT(story_final(run, "machine", "worker-5", "exists"), "false");
    CHECK_TEXT(story_final(run, "machine", "worker-6", "exists"), "true");
    CHECK_INT(story_requests(run, "machineset", "create", NULL, NULL), 1);
}

TEST(a_config_pool_goes_on_updating) {
    const char *text = imported_fixtures("openshift");
    CHECK_TEXT(value(text, "pools"),
               "[{name: worker, manager: mco, replicas: 2, maxUnavailable: 50%}, "
               "{name: master, manager: mco, replicas: 1}]");
    CHECK_TEXT(value(text, "workloads"), "[{name: router, replicas: 1, pool: [worker]}]");
    CHECK_TEXT(value(text, "initial"), "[{rollout: worker}]");
    CHECK_CONTAINS(text, "# worker-1 is node w1.\n");
    CHECK_CONTAINS(text, "MachineSet.machine.openshift.io\n");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed && story_when(run, "node", "worker-2", "rebooting", "true") > 0);
}

static void add_machine(GString *dump, int number, const char *metadata, const char *status) {
    g_string_append_printf(
        dump,
        "{kind: Machine, metadata: {name: m%d, ownerReferences: [{name: worker-a}], %s}, "
        "status: {currentStatus: {%s}}}\n---\n",
        number, metadata, status);
}

TEST(machines_that_are_joining_are_made_anew_and_a_rollout_starts_over) {
    g_autoptr(GString) dump =
        g_string_new("{kind: MachineDeployment, metadata: {name: worker}, spec: {replicas: 3}, "
                     "status: {replicas: 4, updatedReplicas: 2}}\n---\n");
    for (int i = 0; i < 4; i++)
        add_machine(dump, i, "", i < 2 ? "phase: Pending" : "phase: Running");
    const char *text = imported(dump->str);
    CHECK_TEXT(value(text, "initial"), "[{scale: {pool: worker, replicas: 3}}, {rollout: worker}]");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed);
    CHECK_TEXT(story_final(run, "machineset", "worker-r2", "replicas"), "3");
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
    CHECK_CONTAINS(text, "{annotate: {machine: \"worker-*\", preserve: when-failed}}");
    g_autoptr(RunRecord) run = story_run(text);
    CU_ASSERT(run->passed);
    CHECK_TEXT(story_final(run, "machine", "worker-1", "phase"), "Failed");
    CHECK_TEXT(story_final(run, "machine", "worker-1", "exists"), "true");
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
    return *value(imported(dump), "workloads.web.pdb") != '\0';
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
    CHECK_TEXT(value(text, "workloads.web.requests"), "{cpu: 2100m, memory: 2Gi}");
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
    CHECK_TEXT(value(text, "workloads"), "[{name: guarded, copies: 50, replicas: 1, requests: "
                                         "{cpu: 992m}, pdb: {maxUnavailable: 1}}, "
                                         "{name: stateless, replicas: 150, requests: {cpu: 1}}]");
    g_autoptr(RunRecord) run = story_run(text);
    CHECK_TEXT(story_final(run, "workload", "guarded-c50", "ready"), "1");
}

TEST(names_cannot_break_out_of_comments) {
    const char *text =
        imported(POOL "{kind: X, apiVersion: \"X\\nsteps: 1\\u2028\\e[31m\\rseed: 1/v1\"}");
    CHECK_TEXT(value(text, "steps"), "");
    CHECK_TEXT(story_error(text), "");
    CHECK_LACKS(text, "\033");
}
