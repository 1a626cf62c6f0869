// A run that comes to rest early is the run that a full replay gives.
#include "model/kube/rest.h"

#include "analysis/search/case_subject.h"
#include "lang/library.h"
#include "lang/scenario.h"
#include "sim/search/aim.h"
#include "tests/lang/story.h"
#include "tests/test.h"

typedef struct {
    Observer observer;
    const Sim *sim;
    uint64_t value;
} Digest;

static void add(Digest *digest, uint64_t value) {
    digest->value = rng_mix(digest->value + value);
}

static void add_change(Observer *observer, const Change *change) {
    Digest *digest = CONTAINER_OF(observer, Digest, observer);
    add(digest, (uint64_t)digest->sim->now);
    add(digest, (uint64_t)change->name.number << 16 | (uint64_t)change->kind << 8 | change->actor);
}

static uint64_t digest_of_run(Runner *runner, RunPlan plan, Rest *rest) {
    Digest digest = {{.kinds = ALL_KINDS, .changed = add_change}, runner_sim(runner), 0};
    plan.observer = &digest.observer;
    const Trial *trial = runner_try(runner, &plan);
    *rest = trial->rest;
    for (size_t i = 0; i < trial->violation_count; i++) {
        add(&digest, violation_cause(plan.c, &trial->violations[i]));
        add(&digest, (uint64_t)trial->violations[i].time);
    }
    for (size_t i = 0; i < COUNT_OF(digest.sim->probes.words); i++)
        add(&digest, digest.sim->probes.words[i]);
    add(&digest, (uint64_t)trial->hit << 2 | (uint64_t)trial->vacuous << 1 | trial->passed);
    return digest.value;
}

static Rest try_resting(Runner *runner, const Case *c, const Schedule *schedule) {
    Rest rest = REST_UNTRIED, in_full = REST_UNTRIED;
    RunPlan plan = {.c = c, .schedule = schedule, .may_rest = &(bool){true}};
    uint64_t digest = digest_of_run(runner, plan, &rest);
    plan.may_rest = NULL;
    if (rest != REST_SPOILT && digest != digest_of_run(runner, plan, &in_full))
        CHECK_TEXT(c->scenario->path, "the same in full");
    return rest;
}

static Rest rest_of(const char *text) {
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Scenario) scenario = story_load(text);
    return try_resting(runner, scenario->cases, NULL);
}

#define STORY(more) "{duration: 1h, pools: [{name: worker, replicas: 2}], " more "}"

TEST(an_idle_cluster_comes_to_rest) {
    CHECK_INT(rest_of(STORY("steps: [{at: 1m, scale-up: {pool: worker, by: 1}}]")), REST_PROVED);
}

TEST(an_expiry_that_only_a_resync_notices_spoils_the_rehearsal) {
    CHECK_INT(rest_of(STORY("policy: {flags: {machine-preserve-timeout: 30m}},"
                            "steps: [{at: 1m, annotate: {machine: worker-1, preserve: now}}]")),
              REST_SPOILT);
}

TEST(work_that_only_a_resync_finds_spoils_the_rehearsal) {
    CHECK_INT(rest_of(STORY("checks: {no-leak: off},"
                            "steps: [{at: 1m, orphan-vm: {pool: worker, name: stray}}]")),
              REST_SPOILT);
}

TEST(a_late_step_or_a_counted_request_keeps_a_run_going) {
    CHECK_INT(rest_of(STORY("steps: [{at: 58m, cordon: worker-1}]")), REST_UNTRIED);
    CHECK_INT(rest_of(STORY("steps: [{at: 1m, cordon: worker-1}],"
                            "expect: [{never: {request: delete, kind: machine}}]")),
              REST_UNTRIED);
}

TEST(the_library_gives_the_same_at_rest) {
    enum { MOST_PLACES = 3000, SCHEDULES = 2 };
    g_autoptr(Runner) runner = runner_new();
    int counts[REST_SPOILT + 1] = {0};
    Rng rng = {0};
    for (const LibraryFile *file = library_files; file->path != NULL; file++) {
        g_autofree char *path = g_strconcat(LIBRARY_PREFIX, file->path, NULL);
        g_autoptr(Scenario) scenario = scenario_parse((const char *)file->text, path, NULL, NULL);
        for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++) {
            Case longer = scenario->cases[i];
            longer.duration += 30 * MINUTE;
            if (longer.duration > 3 * HOUR || longer.spec.autoscaler)
                continue;
            g_autoptr(CaseSubject) subject = case_subject_new(runner, &longer);
            subject->replays_in_full = true;
            Aim aim = {0};
            aim_prepare(&aim, &subject->subject, &longer.schedule);
            for (int n = 0; n < SCHEDULES && aim.survey.count < MOST_PLACES; n++) {
                Schedule schedule = longer.schedule;
                if (n > 0)
                    aim_add_deviation(&aim, draw_at_random(&rng), &schedule);
                counts[try_resting(runner, &longer, &schedule)]++;
            }
            aim_clear(&aim);
        }
    }
    CU_ASSERT(counts[REST_PROVED] > 100 && counts[REST_SPOILT] > 10);
}
