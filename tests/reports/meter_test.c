#include "runner/meter.h"

#include <math.h>

#include "tests/lang/story.h"
#include "tests/test.h"

#define TWO_POOLS                                                                                  \
    "world: {preset: bare}, pools: [{name: a, replicas: 2}, {name: b, replicas: 1}], "             \
    "workloads: [{name: web, pool: a, replicas: 2}, {name: db, pool: b, replicas: 1}], "

static double of(const RunRecord *run, MeasureId id, const char *object) {
    return run_record_measure(run, measure_info[id].name, object);
}

TEST(a_rollout_is_measured_for_its_own_pool_and_workload) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 1h, " TWO_POOLS "steps: [{at: 1m, rollout: a}]}");
    const Time done = MAX(story_when(run, "machine", "a-1", "exists", "false"),
                          story_when(run, "machine", "a-2", "exists", "false"));
    CHECK_INT(llround(of(run, MEASURE_ROLLOUT_TIME, "a") * SECOND), done - MINUTE);
    CHECK_INT(llround(of(run, MEASURE_TIME_TO_CONVERGE, "") * SECOND), done - MINUTE);
    CHECK_INT(of(run, MEASURE_ROLLOUT_TIME, "b"), 0);
    CHECK_INT(of(run, MEASURE_MACHINES_CREATED, "a"), 2);
    CHECK_INT(of(run, MEASURE_PEAK_NODES, "b"), 1);
    CU_ASSERT(of(run, MEASURE_PEAK_NODES, "a") >= 3);
    CU_ASSERT_DOUBLE_EQUAL(of(run, MEASURE_NODE_HOURS, "b"), 1, 1e-9);
    CHECK_INT(of(run, MEASURE_EVICTIONS, "web"), story_requests(run, NULL, "evict", NULL, "OK"));
    CHECK_INT(of(run, MEASURE_EVICTIONS, "a"), of(run, MEASURE_EVICTIONS, ""));
    CHECK_INT(of(run, MEASURE_EVICTIONS, "db"), 0);
    CHECK_INT(of(run, MEASURE_FORCED_DRAINS, ""), 0);
    CU_ASSERT(of(run, MEASURE_UNAVAILABLE_POD_MINUTES, "web") > 0);
    CU_ASSERT(of(run, MEASURE_UNAVAILABLE_POD_MINUTES, "db") == 0);
    CU_ASSERT(of(run, MEASURE_API_REQUESTS, "a") > of(run, MEASURE_API_REQUESTS, "b"));
}

TEST(a_lost_node_is_measured_until_its_replacement_is_ready) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 1h, " TWO_POOLS "steps: [{at: 1m, fail-node: b-1}]}");
    CHECK_INT(llround(of(run, MEASURE_RECOVERY_TIME, "b") * SECOND),
              story_when(run, "node", "b-2", "ready", "true") -
                  story_when(run, "node", "b-1", "ready", "false"));
    CHECK_INT(of(run, MEASURE_RECOVERY_TIME, "a"), 0);
    CU_ASSERT_DOUBLE_EQUAL(of(run, MEASURE_UNAVAILABLE_POD_MINUTES, "db") * 60,
                           of(run, MEASURE_RECOVERY_TIME, "db"), 1e-6);
}

TEST(a_forced_drain_counts_once_whatever_its_pods) {
    g_autoptr(RunRecord) run = story_run("{duration: 20m, world: {preset: bare}, pools: [{name: a, "
                                         "replicas: 1}], workloads: [{name: web, replicas: 3}], "
                                         "steps: [{at: 1m, label: {machine: a-1, force-deletion: "
                                         "'True'}}, {at: 2m, delete-machine: a-1}]}");
    CHECK_INT(of(run, MEASURE_FORCED_DRAINS, "a"), 1);
    CHECK_INT(of(run, MEASURE_EVICTIONS, ""), 0);
}

TEST(a_rollout_that_never_finishes_has_no_time) {
    g_autoptr(RunRecord) run = story_run(
        "{duration: 1h, " TWO_POOLS "steps: [{at: 1m, rollout: a}, {at: 70s, pause-rollout: a}]}");
    CU_ASSERT(isnan(of(run, MEASURE_ROLLOUT_TIME, "")) &&
              isnan(of(run, MEASURE_TIME_TO_CONVERGE, "a")));
    CHECK_INT(of(run, MEASURE_TIME_TO_CONVERGE, "b"), 0);
}

TEST(work_that_overtime_finishes_is_counted_but_its_node_hours_are_not) {
    g_autoptr(RunRecord) whole =
        story_run("{duration: 1h, " TWO_POOLS "steps: [{at: 1m, rollout: a}]}");
    g_autoptr(RunRecord) cut =
        story_run("{duration: 90s, " TWO_POOLS "steps: [{at: 1m, rollout: a}]}");
    CU_ASSERT(cut->overtime > 0 &&
              of(cut, MEASURE_ROLLOUT_TIME, "") == of(whole, MEASURE_ROLLOUT_TIME, ""));
    CU_ASSERT_DOUBLE_EQUAL(of(cut, MEASURE_NODE_HOURS, "b"), 90.0 / 3600, 1e-9);
    CHECK_INT(of(cut, MEASURE_MACHINES_CREATED, ""), 2);
    CHECK_INT(of(cut, MEASURE_EVICTIONS, ""), of(whole, MEASURE_EVICTIONS, ""));
    CHECK_INT(run_record_changes_until(cut, cut->duration), cut->changes->len);
}
