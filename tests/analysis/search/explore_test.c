#include "analysis/search/explore.h"

#include "analysis/search/benign.h"
#include "reports/explanation.h"
#include "reports/search_record.h"
#include "tests/lang/story.h"
#include "tests/test.h"

#define CLUSTER                                                                                    \
    "name: story\nduration: 4m\nworld: {preset: bare}\npools: [{name: worker, replicas: 5}]\n"
#define SCALE_UP                                                                                   \
    CLUSTER "steps:\n- {at: 5s, cordon: worker-1}\n- {at: 60s, scale-up: {pool: worker, by: 1}}\n"
#define UPDATE                                                                                     \
    "duration: 2m\nworld: {preset: bare}\npools: [{name: worker, manager: mco, replicas: 2}]\n"    \
    "workloads: [{name: web, replicas: 2}]\n"

static SearchRecord *explore(const char *text, SearchPlan plan, KnownCauses *known) {
    g_autoptr(Scenario) scenario = story_load(text);
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Exploration) exploration =
        explore_case(runner, scenario->cases, &(ExplorePlan){.search = plan, .known = known}, NULL);
    CU_ASSERT_FATAL(exploration != NULL);
    return search_record_of(exploration);
}

static const FindingRecord *finding_with(const SearchRecord *search, const char *part_of_cause) {
    for (guint i = 0; i < search->findings->len; i++)
        if (strstr(g_array_index(search->findings, FindingRecord, i).cause, part_of_cause) != NULL)
            return &g_array_index(search->findings, FindingRecord, i);
    CHECK_TEXT("no such finding", part_of_cause);
    CU_FAIL_FATAL("no such finding");
    return NULL;
}

TEST(a_finding_is_shrunk_and_both_of_its_forms_fail_the_check) {
    g_autoptr(SearchRecord) search = explore(SCALE_UP, (SearchPlan){.runs = 1000}, NULL);
    CHECK_INT(search->findings->len, 1);
    const FindingRecord *finding = finding_with(search, "no-wasted-machine");
    CHECK_INT(finding->status, FINDING_NEW);
    CU_ASSERT_FALSE(finding->needs_no_fault);
    CHECK_TEXT(finding->deviations, "mcm's watch event for machine worker-2 came 20ms late");
    CHECK_CONTAINS(finding->run->text, "replicas: 1}");
    CU_ASSERT(strstr(finding->run->text, "cordon") == NULL);
    CU_ASSERT(strstr(finding->steps_text, "schedule") == NULL);
    const char *forms[] = {finding->run->text, finding->steps_text};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        g_autoptr(RunRecord) run = story_run(forms[i]);
        CU_ASSERT_FALSE(run->passed);
        CU_ASSERT(story_violation(run, "no-wasted-machine") != NULL);
    }
}

TEST(a_finding_in_a_large_cluster_is_shrunk_to_a_small_one) {
    g_autoptr(SearchRecord) search =
        explore("{duration: 12m, world: {preset: bare}, steps: [{at: 1m, rollout: worker}],"
                " pools: [{name: worker, replicas: 100, maxSurge: 25%}],"
                " workloads: [{name: web, replicas: 300}]}",
                (SearchPlan){.runs = 100}, NULL);
    g_autoptr(Scenario) saved = story_load(finding_with(search, "no-wasted-machine")->run->text);
    CU_ASSERT(saved->cases->spec.pools[0].replicas < 20);
}

TEST(a_miniature_may_need_a_longer_delay_than_the_large_cluster) {
    g_autoptr(Scenario) scenario = story_load(
        "{duration: 45m, world: {preset: bare}, steps: [{at: 60s, rollout: worker}],"
        " pools: [{name: worker, replicas: 100, maxSurge: 10%}],"
        " workloads: [{name: web, replicas: 1000}],"
        " schedule: [{delay: 10ms, actor: mcm, verb: watch, kind: machine, name: worker-170}]}");
    const Case *c = scenario->cases;
    g_autoptr(Runner) runner = runner_new();
    const Trial *trial = runner_try(runner, &(RunPlan){.c = c});
    g_assert(trial->violation_count > 0);
    Cause cause = violation_cause(c, &trial->violations[0]);
    g_autoptr(CaseSubject) subject = case_subject_new(runner, c);
    g_autoptr(Finding) finding = finding_new(subject, cause, &c->schedule);
    CU_ASSERT(draft_case(finding->draft)->spec.pools[0].replicas < 20);
}

TEST(a_cause_is_known_from_either_form_under_any_seed) {
    g_autoptr(SearchRecord) first = explore(SCALE_UP, (SearchPlan){.runs = 1000}, NULL);
    const FindingRecord *finding = finding_with(first, "no-wasted-machine");
    const char *forms[] = {finding->run->text, finding->steps_text};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        g_autoptr(KnownCauses) known = known_causes_new();
        g_autoptr(Scenario) scenario = story_load(forms[i]);
        g_autoptr(Runner) runner = runner_new();
        known_causes_add(known, runner, scenario);
        g_autoptr(SearchRecord) again =
            explore(SCALE_UP, (SearchPlan){.seed = i + 1, .runs = 1000}, known);
        CHECK_INT(finding_with(again, "no-wasted-machine")->status, FINDING_KNOWN);
    }
}

// A late machine cache and a lost answer each get an auto-preserved machine deleted.
#define PRESERVING                                                                                 \
    "name: story\nduration: 5m\nworld: {preset: bare}\nsteps: [{at: 10s, fail-node: worker-1}]\n"  \
    "pools: [{name: worker, replicas: 2, healthTimeout: 1m, autoPreserveFailedMachineMax: 1}]\n"
#define SHARED_CAUSE "preservation-honoured/auto-preserved"

static guint index_of(const SearchRecord *search, const char *cause, const char *fix) {
    for (guint i = 0; i < search->findings->len; i++) {
        const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, i);
        if (g_str_has_prefix(finding->cause, cause) && g_str_equal(finding->fix, fix))
            return i;
    }
    CHECK_TEXT("no finding with this fix", fix);
    CU_FAIL_FATAL("no such finding");
    return 0;
}

#define FINDING(search, ...)                                                                       \
    (&g_array_index((search)->findings, FindingRecord, index_of(search, __VA_ARGS__)))

TEST(two_defects_with_one_cause_are_two_findings_and_neither_excuses_the_other) {
    static const char *const fixes[] = {"confirm-machines", "retry-auto-preservation"};
    g_autoptr(SearchRecord) first = explore(PRESERVING, (SearchPlan){.runs = 2000}, NULL);
    CU_ASSERT_STRING_NOT_EQUAL(FINDING(first, SHARED_CAUSE, fixes[0])->run->scenario,
                               FINDING(first, SHARED_CAUSE, fixes[1])->run->scenario);
    for (size_t i = 0; i < COUNT_OF(fixes); i++) {
        g_autoptr(KnownCauses) known = known_causes_new();
        g_autoptr(Scenario) saved = story_load(FINDING(first, SHARED_CAUSE, fixes[i])->run->text);
        g_autoptr(Runner) runner = runner_new();
        known_causes_add(known, runner, saved);
        g_autoptr(SearchRecord) again =
            explore(PRESERVING, (SearchPlan){.seed = 1, .runs = 2000}, known);
        CHECK_INT(FINDING(again, SHARED_CAUSE, fixes[i])->status, FINDING_KNOWN);
        CHECK_INT(FINDING(again, SHARED_CAUSE, fixes[1 - i])->status, FINDING_NEW);
    }
    CHECK_INT(index_of(first, "preservation-honoured/place-free", fixes[1]),
              index_of(first, SHARED_CAUSE, fixes[1]) + 1);
}

TEST(a_known_defect_does_not_excuse_a_script_that_does_the_same_harm) {
#define CREATES_MORE                                                                               \
    "policy: {scripts: [{file: more.lua, text: \"after('slowStartBatch', function(n) return n + "  \
    "1 end)\"}]}"
    g_autoptr(SearchRecord) first = explore(SCALE_UP, (SearchPlan){.runs = 1000}, NULL);
    g_autoptr(KnownCauses) known = known_causes_new();
    g_autoptr(Scenario) saved = story_load(finding_with(first, "no-wasted-machine")->run->text);
    g_autoptr(Runner) runner = runner_new();
    known_causes_add(known, runner, saved);
    g_autoptr(SearchRecord) again =
        explore(SCALE_UP CREATES_MORE, (SearchPlan){.runs = 100}, known);
    CHECK_INT(FINDING(again, "no-wasted-machine/surplus", "")->status, FINDING_NEW);
}

TEST(the_bounds_of_a_scenario_hold) {
    g_autoptr(SearchRecord) search =
        explore(SCALE_UP "explore: {deviations: [delay, pick], max-delay: 1ms, max-deviations: 1}",
                (SearchPlan){.runs = 1000}, NULL);
    CHECK_INT(search->violating_runs, 0);
    CHECK_CONTAINS(search->coverage, "up to 1 deviation (delays up to 1ms; ties)");
    CHECK_CONTAINS(story_error(SCALE_UP "explore: {deviations: [delays]}"), "delay");
}

TEST(a_step_time_alone_is_no_fault_and_is_fixed_in_the_steps_form) {
    g_autoptr(SearchRecord) search =
        explore(UPDATE "steps: [{at: 10s, rollout: worker}, {at: 10s..100s, uncordon: worker-1},\n"
                       "        {when: {node: worker-1, drain-applied: drain}, after: 4s, "
                       "scale-workload: {name: web, replicas: 4}}]",
                (SearchPlan){.runs = 1000}, NULL);
    const FindingRecord *finding = finding_with(search, "drained-before-disruption/user-uncordon");
    CU_ASSERT(finding->needs_no_fault);
    CU_ASSERT(strstr(finding->steps_text, "..") == NULL);
    g_autoptr(RunRecord) run = story_run(finding->steps_text);
    CU_ASSERT(story_violation(run, "drained-before-disruption") != NULL);
}

TEST(shrinking_keeps_the_step_that_an_expectation_is_about) {
    g_autoptr(SearchRecord) search = explore(
        SCALE_UP
        "expect: [{name: prompt, eventually: {machine: worker-6, phase: Running}, within: 150s}]",
        (SearchPlan){.runs = 300}, NULL);
    const FindingRecord *finding = finding_with(search, "prompt");
    CHECK_CONTAINS(finding->run->text, "scale-up");
    CHECK_CONTAINS(finding->run->text, "replicas: 5}");
}

TEST(what_a_case_tolerates_is_expected) {
    g_autoptr(SearchRecord) search =
        explore(SCALE_UP "may-violate: [no-wasted-machine]", (SearchPlan){.runs = 1000}, NULL);
    const FindingRecord *finding = finding_with(search, "no-wasted-machine");
    CHECK_INT(finding->status, FINDING_EXPECTED);
    CU_ASSERT_FALSE(finding->run->passed);
}

static RunRecord *run_schedules(const char *text) {
    g_autoptr(Scenario) scenario = story_load(text);
    g_autoptr(Runner) runner = runner_new();
    return runner_record_schedules(runner, &(RunPlan){.c = &scenario->cases[0]}, KEEP_VERDICTS);
}

TEST(benign_schedules_report_the_first_that_fails) {
    g_autoptr(RunRecord) sound = run_schedules(SCALE_UP "schedules: 30");
    CU_ASSERT(sound->passed);
    CHECK_INT(sound->schedules, 30);
    CHECK_TEXT(sound->schedule, "");

#define PUNCTUAL                                                                                   \
    SCALE_UP "expect: [{eventually: {machine: worker-6, exists: true}, within: 60061ms}]\n"
    g_autoptr(RunRecord) plain = run_schedules(PUNCTUAL);
    CU_ASSERT(plain->passed);
    g_autoptr(RunRecord) varied = run_schedules(PUNCTUAL "schedules: 500");
    CU_ASSERT_FALSE(varied->passed);
    CU_ASSERT(varied->schedules > 1 && varied->schedules < 500);
    CHECK_CONTAINS(varied->schedule, "delay");
}

TEST(an_explanation_shows_what_was_seen_what_was_true_and_what_followed) {
    g_autoptr(RunRecord) run =
        story_run(SCALE_UP "- {at: 59s, lag: {process: mcm, kind: machine, by: 200ms, for: 2s}}");
    const RecordedViolation *violation = story_violation(run, "no-wasted-machine");
    CU_ASSERT_FATAL(violation != NULL);
    g_autoptr(Explanation) explanation = explanation_new(run, violation);
    CHECK_TEXT(explanation->stale_kind, "machine");
    CU_ASSERT(explanation->lines->len <= 15);
    const ExplanationLine *line = &g_array_index(explanation->lines, ExplanationLine, 0);
    while (line->type != LINE_STALE_READ && line->type != LINE_VIOLATION)
        line++;
    CU_ASSERT_FATAL(line->type == LINE_STALE_READ);
    CHECK_TEXT(line[-1].phrase, "creates machine worker-6");
    CHECK_TEXT(line->name, "worker-6");
    CHECK_TEXT(line->saw, "absent");
    CHECK_CONTAINS(line->truth, "present");
    CHECK_TEXT(line[1].phrase, "creates machine worker-7");
    CHECK_TEXT(line[1].function, "manageReplicas");
}
