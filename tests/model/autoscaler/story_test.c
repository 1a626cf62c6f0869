// What scenarios can do to the loop.
#include <glib.h>

#include "tests/lang/story.h"
#include "tests/test.h"

// Left alone, the autoscaler taints worker-2 in its pass at 1m10s.
static RunRecord *spare_node_story(const char *more) {
    g_autofree char *text =
        g_strconcat("{duration: 20m, autoscaler: {flags: {scale-down-unneeded-time: 1m}},"
                    " pools: [{name: worker, replicas: 2, min: 1, max: 3, capacity: {cpu: 4}}],"
                    " workloads: [{name: web, replicas: 1, requests: {cpu: 3}}], ",
                    more, "}", NULL);
    return story_run(text);
}

static int64_t seconds_to_scale_down(const char *more) {
    g_autoptr(RunRecord) run = spare_node_story(more);
    Time when = story_when(run, "pool", "worker", "replicas", "1");
    return when < 0 ? -1 : when / SECOND;
}

TEST(a_pause_postpones_the_pass_that_was_due) {
    CHECK_INT(seconds_to_scale_down("steps: []"), 75);
    CHECK_INT(seconds_to_scale_down("steps: [{at: 1m, pause: {controller: autoscaler, for: 1m}}]"),
              125);
}

TEST(a_restart_forgets_the_timers) {
    CHECK_INT(seconds_to_scale_down("steps: [{at: 1m, restart: {process: autoscaler}}]"), 136);
}

TEST(nothing_happens_while_mcm_is_down) {
    CHECK_INT(seconds_to_scale_down("steps: [{at: 1m, restart: {process: mcm, down: 295s}}]"), 365);
}

TEST(a_lagging_cache_hides_the_pod_that_would_save_a_node) {
    const char *pod = "{at: 61s, scale-workload: {name: web, replicas: 2}}";
    g_autofree char *seen = g_strdup_printf("steps: [%s]", pod);
    g_autofree char *hidden = g_strdup_printf(
        "steps: [{at: 1m, lag: {process: autoscaler, kind: pod, by: 1m, for: 1m}}, %s]", pod);
    CHECK_INT(seconds_to_scale_down(seen), -1);
    CHECK_INT(seconds_to_scale_down(hidden), 75);
}
