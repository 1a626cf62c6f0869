// Seeded properties: checks leave a run alone, and no stall of a controller runs their clocks out.
#include "tests/lang/story.h"
#include "tests/test.h"

enum { STORIES = 60 };

// Each lacks its length.
static const char *const stalls[] = {
    "pause: {controller: machinedeployment, for: ",
    "pause: {controller: machineset, for: ",
    "pause: {controller: machine, for: ",
    "restart: {process: mcm, down: ",
    "restart: {process: provider, down: ",
    "api-outage: {cluster: control, for: ",
    "api-outage: {cluster: target, for: ",
    "cloud-fault: {call: delete, error: Internal, for: ",
    "cloud-fault: {call: create, error: Internal, for: ",
};

static const Check timed[] = {CHECK_NO_STRANDED_CORDON, CHECK_PRESERVATION_EXPIRES,
                              CHECK_PRESERVED_NODE_DRAINED, CHECK_NO_LEAK, CHECK_CONVERGES};

// Gives each timed check something to wait for, among stalls of up to an hour.
static Scenario *stalled_story(uint64_t seed) {
    Rng rng = {seed};
    g_autoptr(GString) text =
        g_string_new("{duration: 6h, policy: {mcm: pr-1135}, pools: [{name: worker, replicas: 4, "
                     "preserveTimeout: 20m}],"
                     " workloads: [{name: web, replicas: 4}], steps: [{at: 1s, annotate: {machine: "
                     "worker-1, preserve: when-failed}},"
                     " {at: 2m, fail-node: worker-1}, {at: 5m, scale-down: {nodes: [worker-2]}}, "
                     "{at: 8m, orphan-vm: {pool: worker, name: stray}}");
    for (int i = 0; i < 3; i++) {
        const char *stall = stalls[rng_below(&rng, COUNT_OF(stalls))];
        g_string_append_printf(text, ", {at: %ds, %s", (int)rng_below(&rng, 1200), stall);
        g_string_append_printf(text, "%ds}}", 1 + (int)rng_below(&rng, 3600));
    }
    g_string_append(text, "]}");
    return scenario_parse(text->str, "stalled.yaml", NULL, NULL);
}

TEST(no_timed_check_blames_a_stalled_controller) {
    g_autoptr(Runner) runner = runner_new();
    for (uint64_t seed = 0; seed < STORIES; seed++) {
        g_autoptr(Scenario) scenario = stalled_story(seed);
        CU_ASSERT_PTR_NOT_NULL(scenario);
        if (scenario == NULL)
            return;
        g_autoptr(RunRecord) run =
            runner_record(runner, &(RunPlan){.c = scenario->cases}, KEEP_CHANGES);
        for (size_t i = 0; i < COUNT_OF(timed); i++) {
            const RecordedViolation *violation = story_violation(run, check_info[timed[i]].name);
            CHECK_TEXT(violation != NULL ? violation->message : "", "");
        }
        CHECK_TEXT(story_final(run, "machine", "worker-2", "exists"), "false");
        CHECK_TEXT(story_final(run, "vm", "stray", "exists"), "false");
    }
}

TEST(checks_do_not_change_a_run) {
    g_autoptr(Runner) runner = runner_new();
    for (uint64_t seed = 0; seed < STORIES / 6; seed++) {
        g_autoptr(Scenario) scenario = stalled_story(seed);
        CU_ASSERT_PTR_NOT_NULL(scenario);
        if (scenario == NULL)
            return;
        Case unchecked = scenario->cases[0];
        for (Check check = 0; check < CHECK_COUNT; check++)
            unchecked.checks.off[check] = true;
        g_autoptr(RunRecord) with =
            runner_record(runner, &(RunPlan){.c = scenario->cases}, KEEP_CHANGES);
        g_autoptr(RunRecord) without =
            runner_record(runner, &(RunPlan){.c = &unchecked}, KEEP_CHANGES);
        CU_ASSERT_FATAL(with->changes->len == without->changes->len);
        for (guint i = 0; i < with->changes->len; i++) {
            const RecordedChange *a = &g_array_index(with->changes, RecordedChange, i);
            const RecordedChange *b = &g_array_index(without->changes, RecordedChange, i);
            CU_ASSERT(a->time == b->time && g_str_equal(a->name, b->name) &&
                      g_str_equal(a->value, b->value));
        }
    }
}
