// What the production preset changes for MCM.
#include "tests/lang/story.h"
#include "tests/test.h"

// Only a process that starts anew lists.
static int lists_after_outage(const char *preset, const char *cluster, const char *length) {
    g_autofree char *text =
        g_strdup_printf("{duration: 5m, world: {preset: %s}, pools: [{name: worker, replicas: 1}],"
                        " steps: [{at: 10s, api-outage: {cluster: %s, for: %s}}]}",
                        preset, cluster, length);
    g_autoptr(RunRecord) run = story_run(text);
    return story_requests(run, "mcm", "list", NULL, NULL);
}

TEST(mcm_restarts_after_ten_seconds_without_its_control_cluster) {
    CU_ASSERT_TRUE(lists_after_outage("production", "control", "10s") > 0);
    CHECK_INT(lists_after_outage("production", "control", "9s"), 0);
    CHECK_INT(lists_after_outage("production", "target", "1m"), 0);
    CHECK_INT(lists_after_outage("bare", "control", "1m"), 0);
}
