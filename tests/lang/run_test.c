#include "tests/lang/story.h"
#include "tests/test.h"

TEST(a_scale_up_brings_a_running_machine) {
    g_autoptr(RunRecord) run = story_run("{duration: 5m, pools: [{name: worker, replicas: 1}], "
                                         "steps: [{at: 1m, scale-up: {pool: worker, by: 1}}]}");
    CHECK_INT(story_when(run, "pool", "worker", "replicas", "2"), MINUTE);
    CHECK_TEXT(story_final(run, "machine", "worker-2", "phase"), "Running");
    CU_ASSERT(run->passed);
}
