// A verdict does not depend on where `duration` cuts a story.
#include "lang/library.h"
#include "tests/lang/story.h"
#include "tests/test.h"

enum { CUTS = 4 };

// Of the steps and of the demand.
static Time last_disturbance(const RunRecord *record, const Case *c) {
    Time last = c->demands != NULL ? c->duration : 0;
    for (guint i = 0; i < record->events->len; i++) {
        const RecordedEvent *event = &g_array_index(record->events, RecordedEvent, i);
        if (event->type == EVENT_STEP || event->type == EVENT_DEVIATION)
            last = GREATER(last, event->time);
    }
    return last;
}

static bool violates(const Trial *trial, Check check) {
    for (size_t i = 0; i < trial->violation_count; i++)
        if (trial->violations[i].check == check)
            return true;
    return false;
}

// The autoscaler's own timers are no suspicion until they are due.
static Time trouble_began(const Case *c, const Violation *violation) {
    if (violation->time_taken == 0 || violation->check == CHECK_NO_UNNEEDED_NODE)
        return violation->time -
               (violation->time_taken == 0 ? 0 : c->checks.limits[violation->check]);
    return violation->time - violation->time_taken;
}

// Returns how many cuts it tried.
static int cut_case(Runner *runner, const Case *c, Rng *rng) {
    Time began[CHECK_COUNT] = {0};
    bool violated[CHECK_COUNT] = {false}, any = false;
    const Trial *trial = runner_try(runner, &(RunPlan){.c = c});
    for (size_t i = trial->violation_count; i-- > 0;) {
        const Violation *violation = &trial->violations[i];
        if (violation_is_of_check(violation) && check_info[violation->check].limit != NULL) {
            began[violation->check] = trouble_began(c, violation);
            any = violated[violation->check] = true;
        }
    }
    if (!any)
        return 0;
    g_autoptr(RunRecord) record = runner_record(runner, &(RunPlan){.c = c}, KEEP_CHANGES);
    int cuts = 0;
    for (Check check = 0; check < CHECK_COUNT; check++) {
        Time first = GREATER(began[check], last_disturbance(record, c)) + 1;
        for (int i = 0; violated[check] && first < c->duration && i < CUTS; i++, cuts++) {
            Case cut = *c;
            cut.expectation_count = 0; // their windows may lie past the cut
            cut.duration =
                first + (i == 0 ? 0 : (Time)rng_below(rng, (uint64_t)(c->duration - first)));
            g_autofree char *lost =
                g_strdup_printf("%s/%s loses %s at %s", c->scenario->name, c->name,
                                check_info[check].name, duration_text(cut.duration).text);
            CHECK_TEXT(violates(runner_try(runner, &(RunPlan){.c = &cut}), check) ? "" : lost, "");
        }
    }
    return cuts;
}

TEST(cutting_a_library_case_short_keeps_each_violation_of_a_time_limit) {
    g_autoptr(Runner) runner = runner_new();
    Rng rng = {1};
    int cuts = 0;
    for (const LibraryFile *file = library_files; file->path != NULL; file++) {
        // A policy is no scenario, and does not load as one.
        g_autofree char *path = g_build_filename(SOURCE_DIR, file->path, NULL);
        g_autoptr(Scenario) scenario = scenario_load(path, NULL, NULL);
        for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++)
            cuts += cut_case(runner, &scenario->cases[i], &rng);
    }
    CU_ASSERT(cuts >= 50);
}

static Duration overtime_of(const char *keys) {
    g_autofree char *text =
        g_strdup_printf("{duration: 30m, workloads: [{name: web, replicas: 3}], %s}", keys);
    g_autoptr(Scenario) scenario = scenario_parse(text, "story.yaml", NULL, NULL);
    CU_ASSERT_PTR_NOT_NULL(scenario);
    if (scenario == NULL)
        return -1;
    g_autoptr(Runner) runner = runner_new();
    const Trial *trial = runner_try(runner, &(RunPlan){.c = scenario->cases});
    CU_ASSERT(trial->passed);
    return trial->overtime;
}

#define WORKER(keys) "pools: [{name: worker, replicas: 3, " keys "}], "

TEST(a_healthy_replacement_that_is_under_way_passes) {
    Duration overtime = overtime_of(WORKER("") "steps: [{at: 28m, fail-node: worker-1}]");
    CU_ASSERT(overtime > 8 * MINUTE && overtime < 20 * MINUTE);
}

TEST(a_long_healthy_rollout_passes) {
    CU_ASSERT(
        overtime_of("pools: [{name: worker, replicas: 60}], steps: [{at: 29m, rollout: worker}]") >
        HOUR);
}

TEST(a_run_without_suspicion_has_no_overtime) {
    static const char *const quiet[] = {
        WORKER("") "steps: [{at: 1m, fail-node: worker-1}]",
        // Timers that are not due.
        WORKER("autoPreserveFailedMachineMax: 1") "steps: [{at: 1m, fail-node: worker-1}]",
        WORKER("healthTimeout: 48h") "steps: [{at: 1m, fail-node: worker-1}]",
        WORKER("min: 0, max: 3, capacity: {cpu: 4}") "autoscaler: {}, steps: [{at: 29m, "
                                                     "scale-workload: {name: web, replicas: 0}}]",
        // No pool can grow for the pod.
        WORKER("min: 3, max: 3, podsPerNode: 1") "autoscaler: {}, steps: [{at: 29m, "
                                                 "scale-workload: {name: web, replicas: 4}}]",
    };
    for (size_t i = 0; i < COUNT_OF(quiet); i++)
        CHECK_INT(overtime_of(quiet[i]), 0);
}
