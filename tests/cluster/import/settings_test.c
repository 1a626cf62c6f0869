// Constraints and command lines are carried over, and what is not is listed.
#include <string.h>

#include "tests/cluster/import/importer.h"
#include "tests/lang/story.h"

#define NODES                                                                                      \
    "{kind: Node, metadata: {name: a, labels: {disk: ssd, secret: HIDDEN}}}\n---\n"                \
    "{kind: Node, metadata: {name: b, labels: {disk: hdd}}}\n---\n"
#define DEPLOYMENT(name, spec)                                                                     \
    "{kind: Deployment, metadata: {name: " name "}, spec: {replicas: 2, template: {metadata: "     \
    "{labels: {app: web}}, spec: {" spec "}}}}\n---\n"
#define OWN "labelSelector: {matchLabels: {app: web}}"

TEST(pods_keep_to_the_nodes_that_they_select) {
    const char *text =
        imported(NODES DEPLOYMENT("web", "nodeSelector: {disk: ssd, kubernetes.io/os: linux}"));
    CHECK_LACKS(text, "HIDDEN");
    g_autoptr(RunRecord) run = story_run(text);
    CHECK_TEXT(story_final(run, "node", "a", "pods"), "2");
}

TEST(constraints_among_a_workloads_own_pods_are_kept) {
    const char *text = imported(NODES DEPLOYMENT(
        "web", "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
               "[{topologyKey: kubernetes.io/hostname, " OWN "}]}}, "
               "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 2, "
               "whenUnsatisfiable: ScheduleAnyway, " OWN "}], priority: -20, "
               "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, "
               "tolerationSeconds: 300}, "
               "{key: gpu, operator: Exists}]"));
    CHECK_CONTAINS(scenario_value(text, "workloads.web.affinity"),
                   "[{topologyKey: kubernetes.io/hostname}]");
    CHECK_TEXT(scenario_value(text, "workloads.web.topologySpreadConstraints.1.maxSkew"), "2");
    CHECK_TEXT(scenario_value(text, "workloads.web.tolerations"), "[{key: gpu, operator: Exists}]");
    CHECK_TEXT(scenario_value(text, "workloads.web.priority"), "-20");
    CHECK_LACKS(text, "A workload's");
}

TEST(what_is_left_out_is_worked_out_from_the_input) {
    const char *text = imported(NODES DEPLOYMENT(
        "web",
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
        "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}, "
        "containers: [{resources: {requests: {example.com/gpu: 1}}}], dnsPolicy: None, "
        "fieldOfTheFuture: HIDDEN") "{kind: MachineDeployment, metadata: {name: w, annotations: "
                                    "{note: HIDDEN, "
                                    "new.machine.sapcloud.io/mark: HIDDEN}}, spec: {replicas: 1, "
                                    "minReadySeconds: 500, rollbackTo: {}}}");
    CHECK_CONTAINS(text, "# - A workload's anti-affinity to other workloads\n");
    CHECK_CONTAINS(text, "# - A workload's spec.containers.resources.requests.example.com/gpu\n");
    CHECK_CONTAINS(text, "# - A workload's spec.fieldOfTheFuture\n");
    CHECK_CONTAINS(text, "# - A MachineDeployment's spec.rollbackTo\n");
    CHECK_CONTAINS(text, "annotations.new.machine.sapcloud.io/mark\n");
    CU_ASSERT(!strstr(text, "HIDDEN") && !strstr(text, "dnsPolicy") && !strstr(text, "minReady") &&
              !strstr(text, ".note"));
}

TEST(a_second_budget_is_listed_once) {
#define BUDGET(name)                                                                               \
    "{kind: PodDisruptionBudget, metadata: {name: " name                                           \
    "}, spec: {minAvailable: 1, selector: {}}}\n---\n"
    const char *text =
        imported(NODES BUDGET("a") BUDGET("b") DEPLOYMENT("x", "") DEPLOYMENT("y", ""));
    CHECK_CONTAINS(text, "second budget, which forbids its eviction\n");
    CHECK_LACKS(text, "protect no pod");
}

TEST(command_lines_give_flags_limits_and_the_version) {
    const char *text = imported(
        "{kind: MachineDeployment, metadata: {name: w}, spec: {replicas: 2}}\n---\n" DEPLOYMENT(
            "machine-controller-manager",
            "containers: [{command: [./machine-controller-manager, --concurrent-syncs, '7', "
            "--safety-up=2, --v=3], "
            "image: 'example.com/HIDDEN:v0.61.2'}, "
            "{name: machine-controller-manager-provider-x, args: [--machine-drain-timeout=5m, "
            "--token=HIDDEN, "
            "--target-kubeconfig=/HIDDEN], env: [{name: A, value: HIDDEN}]}]")
            DEPLOYMENT("cluster-autoscaler",
                       "containers: [{command: [./cluster-autoscaler, '--nodes=1:9:default.w', "
                       "--scan-interval=1m, --expander=price]}]"));
    CHECK_TEXT(scenario_value(text, "policy"), "{mcm: v0.61.2}");
    CHECK_TEXT(scenario_value(text, "flags"),
               "{mcm.concurrent-syncs: 7, machine-drain-timeout: 5m}");
    CHECK_TEXT(scenario_value(text, "autoscaler"),
               "{defaults: binary, flags: {scan-interval: 1m}}");
    CHECK_TEXT(scenario_value(text, "pools"), "[{name: w, replicas: 2, min: 1, max: 9}]");
    CHECK_CONTAINS(text, "The provider's flag --token\n");
    CHECK_CONTAINS(text, "The autoscaler's flag --expander\n");
    CHECK_LACKS(text, "HIDDEN");
}

TEST(a_shoot_gives_what_gardener_derives_from_it) {
    const char *text = imported("{kind: Shoot, metadata: {name: s}, spec: {networking: {pods: "
                                "10.0.0.0/16, nodes: 10.1.0.0/25}, "
                                "kubernetes: {kubeScheduler: {profile: bin-packing}, "
                                "kubeAPIServer: {defaultUnreachableTolerationSeconds: 60}}, "
                                "provider: {workers: [{name: fixed, minimum: 3, maximum: 3, "
                                "taints: [{key: k, effect: NoExecute}]}, "
                                "{name: spare, minimum: 0, maximum: 9, priority: 5, "
                                "clusterAutoscaler: {scaleDownUnneededTime: 1m}}]}}}");
    CHECK_TEXT(scenario_value(text, "autoscaler.flags"),
               "{expander: \"priority,least-waste\", max-nodes-total: 126}");
    CHECK_TEXT(scenario_value(text, "world"),
               "{defaultUnreachableTolerationSeconds: 60, schedulerProfile: bin-packing}");
    CHECK_TEXT(scenario_value(text, "pools.fixed"),
               "{name: fixed, replicas: 3, min: 3, max: 3, taints: [{key: k, effect: NoExecute}]}");
    CHECK_TEXT(scenario_value(text, "pools.spare.clusterAutoscaler"),
               "{scaleDownUnneededTime: 1m}");
}
