// A run that branches from a checkpoint is the run that a full replay gives.
#include "analysis/search/explore.h"
#include "analysis/search/inventor.h"
#include "sim/search/aim.h"
#include "tests/lang/story.h"
#include "tests/test.h"

static const char *const stories[] = {
    "{duration: 15m, world: {preset: bare}, pools: [{name: worker, replicas: 3}],"
    " workloads: [{name: web, replicas: 3, pdb: {minAvailable: 2}}],"
    " steps: [{at: 60s, scale-down: {nodes: [worker-2]}}, {at: 60s..70s, scale-up: {pool: worker, "
    "by: 1}}],"
    " expect: [{eventually: {machine: worker-4, phase: Running}, within: 150s}]}",
    "{duration: 8m, pools: [{name: worker, replicas: 70, maxSurge: 20}],"
    " workloads: [{name: db, replicas: 4, volume: true}], steps: [{at: 1m, rollout: worker}]}",
    "{duration: 6m, autoscaler: {flags: {scale-down-unneeded-time: 1m}},"
    " pools: [{name: worker, replicas: 2, min: 1, max: 4, capacity: {cpu: 4}}],"
    " workloads: [{name: web, replicas: 1, requests: {cpu: 3}}],"
    " steps: [{at: 4m, scale-workload: {name: web, replicas: 3}}]}",
    "{duration: 8m, pools: [{name: worker, manager: mco, replicas: 2}],"
    " workloads: [{name: web, replicas: 2}], steps: [{at: 10s, rollout: worker}]}",
    "{duration: 6m, policy: {mcm: hardened, scripts: [{file: count.lua, text: \""
    "local seen = {} before('reconcileMachineHealth', function(m) seen[#seen + 1] = m.name"
    " if #seen % 3 == 0 then requeue(m, 5) end end)\"}]},"
    " pools: [{name: worker, replicas: 2}], steps: [{at: 1m, scale-up: {pool: worker, by: 1}}]}",
};

// Of everything that a run gives. The measures follow every pod, machine and request.
static uint64_t digest_of_run(CaseSubject *subject, const Schedule *schedule) {
    Outcome outcome;
    subject_try(&subject->subject, schedule, &outcome);
    const Trial *trial = subject->trial;
    uint64_t digest = rng_mix(trial->events) + outcome.hit;
    for (size_t i = 0; i < trial->violation_count; i++)
        digest = rng_mix(digest + violation_cause(subject->last_case, &trial->violations[i])) +
                 (uint64_t)trial->violations[i].time;
    for (size_t i = 0; i < COUNT_OF(outcome.probes->words); i++)
        digest = rng_mix(digest) + outcome.probes->words[i];
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        digest = rng_mix(digest) + g_double_hash(&trial->measures.all.values[i]);
    return rng_mix(digest + trial->passed) + runner_sim(subject->runner)->rng.state;
}

TEST(a_branch_is_the_run_that_a_full_replay_gives) {
    g_autoptr(Runner) runner = runner_new();
    for (size_t story = 0; story < COUNT_OF(stories); story++) {
        g_autoptr(Scenario) scenario = story_load(stories[story]);
        g_autoptr(CaseSubject) quick = case_subject_new(runner, scenario->cases);
        g_autoptr(CaseSubject) full = case_subject_new(runner, scenario->cases);
        full->replays_in_full = quick->plan.measured = full->plan.measured = true;
        Rng rng = {story};
        Aim plain = {0}, aim = {.survey.plain = &plain.survey};
        aim_prepare(&plain, &quick->subject, &(Schedule){0});
        Schedule parent = {0};
        int differing = 0;
        for (int round = 0; round < 4; round++) {
            aim_prepare(&aim, &quick->subject, &parent);
            for (int i = 0; i < (story == 1 ? 2 : 16); i++) {
                parent = aim.survey.schedule;
                if (i % 4 == 1)
                    schedule_filter(&parent, (uint32_t)rng_next(&rng));
                if (i % 4 == 2)
                    aim_move_windows(&aim, &rng, &parent);
                aim_add_deviation(&aim, draw_at_random(&rng), &parent);
                differing += digest_of_run(quick, &parent) != digest_of_run(full, &parent);
            }
        }
        CHECK_INT(differing, 0);
        aim_clear(&aim);
        aim_clear(&plain);
    }
}

static GByteArray *search_packed(const Case *c, bool invents, bool in_full, uint32_t jobs) {
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(CaseSubject) subject = case_subject_new(runner, c);
    g_autofree Inventor *inventor = invents ? inventor_new(c) : NULL;
    subject->subject.inventor = inventor;
    subject->replays_in_full = in_full;
    Coverage coverage;
    g_autoptr(Tally) tally =
        case_search(subject, &(SearchPlan){.runs = 700, .jobs = jobs}, &coverage, NULL);
    GByteArray *out = g_byte_array_new();
    for (size_t i = 0; i < tally_count(tally); i++) {
        const CauseTally *each = tally_at(tally, i);
        uint64_t summary[] = {each->cause, each->runs, each->routes[each->route_count - 1].rank};
        g_byte_array_append(out, (const guint8 *)summary, sizeof summary);
    }
    return out;
}

TEST(a_search_finds_the_same_with_and_without_checkpoints_and_rest) {
    g_autoptr(Scenario) scenario = story_load(stories[0]);
    for (int invents = 0; invents <= 1; invents++) {
        g_autoptr(GByteArray) quick = search_packed(scenario->cases, invents, false, 2);
        g_autoptr(GByteArray) full = search_packed(scenario->cases, invents, true, 1);
        CU_ASSERT_FATAL(quick->len > 0 && quick->len == full->len);
        CU_ASSERT(memcmp(quick->data, full->data, quick->len) == 0);
    }
}
