// Branches of upstream that no recording reaches, and that its own unit tests cannot: their fake
// client answers an error with nil, where the real one returns an empty object.
#include "tests/lang/story.h"
#include "tests/test.h"

#define CLUSTER "duration: 10m, world: {preset: bare}, pools: [{name: worker, replicas: 2}], "

// The pod is evicted at 70 s, is polled every 5 s, and needs two minutes to end.
TEST(a_failed_poll_ends_the_wait_for_an_evicted_pod) {
    static const char text[] =
        "{" CLUSTER
        "workloads: [{name: web, replicas: 2, shutdownTime: 2m, terminationGracePeriod: 5m}], "
        "steps: [{at: 60s, delete-machine: worker-2}, "
        "{at: 79s, api-outage: {cluster: target, for: 3s}}]}";
    g_autoptr(RunRecord) upstream = story_run(text);
    CHECK_INT(story_when(upstream, "vm", "worker-2", "exists", "false") / SECOND, 80 + 5 + 30);

    g_autoptr(RunRecord) fixed = story_run_with(text, "confirm-pod-gone=on");
    CU_ASSERT(story_when(fixed, "vm", "worker-2", "exists", "false") > (70 + 120) * SECOND);
}

// The budget refuses the eviction, since one of the three pods has no room.
TEST(a_failed_read_excuses_a_pod_with_a_volume_from_eviction) {
    static const char text[] =
        "{duration: 5m, world: {preset: bare}, "
        "pools: [{name: worker, replicas: 2, podsPerNode: 1}], "
        "workloads: [{name: db, replicas: 3, volume: true, pdb: {minAvailable: 2}}], "
        "steps: [{at: 1s, join-fault: {for: 5m}}, {at: 60s, delete-machine: worker-2}, "
        "{at: 80s, api-fault: {actor: termination, verb: get, kind: pod}}]}";
    g_autoptr(RunRecord) upstream = story_run(text);
    CHECK_INT(story_requests(upstream, "termination", "evict", NULL, "OK"), 0);
    CHECK_INT(story_when(upstream, "vm", "worker-2", "exists", "false") / SECOND, 90 + 5 + 30);

    g_autoptr(RunRecord) fixed = story_run_with(text, "confirm-pod-gone=on");
    CHECK_TEXT(story_final(fixed, "vm", "worker-2", "exists"), "true");
}

// The first pass of a rollout notes the taint on the old set, and only then annotates the nodes.
static Time first_pass_ends(const char *failing_verb) {
    g_autofree char *text = g_strdup_printf(
        "{" CLUSTER "steps: [{at: 60s, rollout: worker}, "
        "{at: 60s, api-fault: {actor: machinedeployment, verb: %s, kind: machineset}}]}",
        failing_verb);
    g_autoptr(RunRecord) run = story_run(text);
    return story_when(run, "node", "worker-1", "scale-down-disabled", "true");
}

TEST(a_failed_read_of_the_old_set_stalls_a_rollout_for_a_minute) {
    CHECK_INT(first_pass_ends("get") / SECOND, 60 + 60);
    CHECK_INT(first_pass_ends("update") / SECOND, 60 + 5);
}

TEST(only_the_oldest_profile_deletes_a_machine_for_its_own_trigger_annotation) {
    static const char text[] = "{" CLUSTER "steps: [{at: 60s, annotate: {machine: worker-2, "
                               "node.machine.sapcloud.io/trigger-deletion-by-mcm: \"true\"}}]}";
    g_autoptr(RunRecord) oldest = story_run_with(text, "mcm=v0.61.0");
    CHECK_INT(story_when(oldest, "machine", "worker-2", "deleting", "true") / SECOND, 60);
    CHECK_TEXT(story_final(oldest, "pool", "worker", "ready"), "2");

    g_autoptr(RunRecord) later = story_run_with(text, "mcm=v0.61.2");
    CHECK_INT(story_when(later, "machine", "worker-2", "deleting", "true"), -1);
}

TEST(a_schedule_chooses_which_pod_with_a_volume_leaves_first) {
    for (int picked = false; picked <= true; picked++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 10m, world: {preset: bare}, pools: [{name: worker, replicas: 1}], "
            "workloads: [{name: a, replicas: 1, volume: true}, {name: b, replicas: 1, volume: "
            "true}], "
            "steps: [{at: 60s, delete-machine: worker-1}], schedule: [%s]}",
            picked ? "{pick: other, actor: termination, verb: order, kind: pod, name: a-1}" : "");
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_INT(story_when(run, "workload", "b", "ready", "0") <
                      story_when(run, "workload", "a", "ready", "0"),
                  picked);
    }
}

TEST(of_pods_with_volumes_the_higher_priority_leaves_first) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 10m, world: {preset: bare}, pools: [{name: worker, replicas: 1}], workloads: ["
        "{name: a, replicas: 1, volume: true}, {name: b, replicas: 0, volume: true, priority: 5}], "
        "steps: [{at: 1s, scale-workload: {name: b, replicas: 1}}, {at: 60s, delete-machine: "
        "worker-1}]}");
    CHECK_INT(story_when(run, "workload", "b", "ready", "0") / SECOND, 70);
}
