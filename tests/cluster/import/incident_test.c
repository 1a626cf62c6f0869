// A dump that is taken in mid-incident goes on as the cluster would.
#include <string.h>

#include "tests/cluster/import/importer.h"
#include "tests/lang/story.h"

#define OBJECT(text) text "\n---\n"
#define NOW "{kind: Lease, metadata: {name: x}, spec: {renewTime: '2026-01-01T01:00:00Z'}}\n---\n"
#define POOL(replicas, class)                                                                      \
    "{kind: MachineDeployment, metadata: {name: w}, spec: {replicas: " replicas                    \
    ", template: {spec: {class: {name: " class "}}}}}\n---\n"
#define MACHINE(name, class, metadata, status)                                                     \
    "{kind: Machine, metadata: {name: " name ", labels: {node: " name "}, "                        \
    "ownerReferences: [{name: w-" class "}], " metadata                                            \
                                        "}, spec: {class: {name: " class "}}, "                    \
                                                                         "status: {" status        \
                                                                         "}}\n---\n"
#define RUNNING "currentStatus: {phase: Running}"
#define NODE(name, rest) "{kind: Node, metadata: {name: " name "}, " rest "}\n---\n"
#define DEAD                                                                                       \
    "conditions: [{type: Ready, status: Unknown, lastTransitionTime: '2026-01-01T00:57:00Z'}]"

static Time seconds_until(const RunRecord *run, const char *name, const char *field,
                          const char *value) {
    return story_when(run, "machine", name, field, value) / SECOND;
}

TEST(a_dead_nodes_drain_is_forced_five_minutes_after_it_died) {
    g_autoptr(RunRecord) run = story_run(imported(
        NOW POOL("0", "a") MACHINE("m", "a", "deletionTimestamp: '2026-01-01T00:59:00Z'",
                                   DEAD ", lastOperation: {description: Initiate node drain}")
            NODE("m", "status: {" DEAD "}")
                OBJECT("{kind: Pod, metadata: {name: p}, spec: {nodeName: m}}")));
    Time gone = seconds_until(run, "m", "exists", "false");
    CU_ASSERT(gone > 120 && gone < 240);
}

TEST(a_lease_gives_the_time_and_shows_a_silent_kubelet) {
    g_autoptr(RunRecord) run = story_run(
        imported(NOW POOL("2", "a") MACHINE("m", "a", "", RUNNING) MACHINE("n", "a", "", RUNNING)
                     OBJECT("{kind: Lease, metadata: {name: m, namespace: kube-node-lease}, spec: "
                            "{renewTime: '2026-01-01T00:59:30Z'}}")));
    Time unknown = seconds_until(run, "m", "phase", "Unknown");
    CU_ASSERT(unknown > 0 && unknown <= 15);
}

TEST(a_machine_that_has_not_joined_keeps_its_age_and_its_annotations) {
#define ARRIVING(time)                                                                             \
    NOW POOL("1", "a")                                                                             \
        MACHINE("m", "a",                                                                          \
                "creationTimestamp: '2026-01-01T" time                                             \
                "Z', annotations: {node.machine.sapcloud.io/preserve: when-failed}",               \
                "currentStatus: {phase: Pending}")
    g_autoptr(RunRecord) young = story_run(imported(ARRIVING("00:59:00")));
    CHECK_INT(story_when(young, "node", "m", "exists", "true") / SECOND, 20);
    CHECK_TEXT(story_final(young, "machine", "m", "preserve"), "when-failed");
    g_autoptr(RunRecord) overdue = story_run(imported(ARRIVING("00:41:00")));
    Time failed = seconds_until(overdue, "m", "phase", "Failed");
    CU_ASSERT(failed >= 60 && failed <= 150);
}

TEST(a_rollout_goes_on_with_the_machines_that_are_still_old) {
    g_autoptr(RunRecord) run = story_run(
        imported(NOW POOL("3", "b") MACHINE("old", "a", "", RUNNING)
                     MACHINE("new1", "b", "", RUNNING) MACHINE("new2", "b", "", RUNNING)
                         MACHINE("new3", "b", "creationTimestamp: '2026-01-01T00:59:50Z'", "")));
    CU_ASSERT(run->passed);
    CHECK_INT(story_requests(run, "machineset", "create", NULL, NULL), 0);
    CHECK_INT(story_requests(run, "machineset", "delete", NULL, NULL), 1);
    CHECK_TEXT(story_final(run, "machine", "old", "exists"), "false");
}

TEST(a_drain_does_not_see_the_pods_that_came_after_an_uncordon) {
    g_autoptr(RunRecord) run = story_run(imported(
        NOW POOL("0", "a") MACHINE(
            "m", "a", "deletionTimestamp: '2026-01-01T00:59:40Z'",
            "lastOperation: {description: Initiate node drain, state: Processing}")
            NODE("m", "status: {conditions: [{type: Ready, status: 'True'}, {type: Terminating, "
                      "status: 'True', lastTransitionTime: '2026-01-01T00:59:50Z'}]}")
                OBJECT("{kind: Pod, metadata: {name: evicted, deletionTimestamp: "
                       "'2026-01-01T01:00:20Z'}, spec: {nodeName: m}}")
                    OBJECT("{kind: Pod, metadata: {name: late, creationTimestamp: "
                           "'2026-01-01T00:59:55Z'}, spec: {nodeName: m}}")));
    CU_ASSERT_PTR_NOT_NULL(story_violation(run, "drained-before-disruption"));
}

TEST(a_drain_waits_for_a_pod_that_is_slow_to_go) {
    g_autoptr(RunRecord) run = story_run(imported(
        NOW POOL("0", "a") MACHINE("m", "a", "deletionTimestamp: '2026-01-01T00:58:50Z'",
                                   "lastOperation: {description: Initiate node drain}")
            OBJECT("{kind: Pod, metadata: {name: p, deletionTimestamp: '2026-01-01T01:04:00Z'}, "
                   "spec: {nodeName: m, terminationGracePeriodSeconds: 300}}")));
    CHECK_INT(seconds_until(run, "m", "exists", "false") / 60, 4);
}

TEST(the_provider_does_not_look_before_its_period_ends) {
    g_autoptr(RunRecord) run = story_run(imported(
        NOW POOL("2", "a") MACHINE("n", "a", "", RUNNING)
            MACHINE("m", "a", "annotations: {node.machine.sapcloud.io/preserve: when-failed}",
                    "currentStatus: {phase: Failed, lastUpdateTime: '2026-01-01T00:59:00Z', "
                    "preserveExpiryTime: '2026-01-01T01:01:00Z'}")
                OBJECT("{kind: Lease, metadata: {name: machine-controller}, spec: {acquireTime: "
                       "'2026-01-01T00:06:00Z'}}")));
    CHECK_INT(seconds_until(run, "m", "deleting", "true") / 10, 36);
}

TEST(managed_fields_tell_who_cordoned) {
    CHECK_CONTAINS(
        imported(POOL("1", "a") MACHINE("m", "a", "", RUNNING) OBJECT(
            "{kind: Node, metadata: {name: m, managedFields: [{manager: machine-controller, "
            "fieldsV1: {'f:spec': {'f:unschedulable': {}}}}]}, spec: {unschedulable: true}}")),
        "{cordon: m, as: machine}");
}

#define BUDGET(rest)                                                                               \
    POOL("3", "a") OBJECT("{kind: PodDisruptionBudget, metadata: {name: b}, " rest "}")

TEST(replicas_come_from_the_controller_or_the_budget_before_the_pods) {
#define ONE_POD                                                                                    \
    "{kind: Pod, metadata: {name: db-0, ownerReferences: [{kind: StatefulSet, name: db}]}}\n---\n"
    const char *text = imported(
        BUDGET("spec: {maxUnavailable: 1, selector: {}}, status: {expectedPods: 3}") ONE_POD);
    CHECK_TEXT(scenario_value(text, "workloads.db"),
               "{name: db, replicas: 3, kind: StatefulSet, pdb: {maxUnavailable: 1}}");
    text = imported(BUDGET("spec: {minAvailable: 1, selector: {}}, status: {expectedPods: 3}")
                        ONE_POD);
    CHECK_TEXT(scenario_value(text, "workloads.db.replicas"), "1");
    text = imported(POOL("3", "a") ONE_POD
                    "{kind: StatefulSet, metadata: {name: db}, spec: {replicas: 5}}");
    CHECK_TEXT(scenario_value(text, "workloads.db.replicas"), "5");
}

TEST(pods_that_never_get_ready_stay_so) {
    const char *text = imported(
        BUDGET("spec: {minAvailable: 1, selector: {}, "
               "unhealthyPodEvictionPolicy: AlwaysAllow}")
            OBJECT(
                "{kind: Pod, metadata: {name: p}, spec: {resources: {requests: {cpu: 2}}, "
                "overhead: {cpu: "
                "100m}}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}"));
    CHECK_TEXT(scenario_value(text, "workloads.p"),
               "{name: p, replicas: 1, unready: 1, requests: {cpu: 2100m}, pdb: {minAvailable: 1, "
               "unhealthyPodEvictionPolicy: AlwaysAllow}}");
}
