#include "analysis/search/explore.h"
#include "lang/actions.h"
#include "tests/lang/story.h"
#include "tests/test.h"

#define FOUNDING "policy: {mcm: v0.61.2}\nduration: 30m\npools: [{name: worker, replicas: 3}]\n"

typedef struct {
    Scenario *scenario;
    Runner *runner;
    Exploration *exploration;
} Search;

static Search invent(const char *text, uint64_t runs) {
    Search search = {scenario_parse(text, "story.yaml", NULL, NULL), runner_new(), NULL};
    g_assert(search.scenario != NULL);
    search.exploration = explore_case(search.runner, search.scenario->cases,
                                      &(ExplorePlan){.search.runs = runs, .invents = true}, NULL);
    g_assert(search.exploration != NULL);
    return search;
}

static void search_clear(Search *search) {
    exploration_free(search->exploration);
    runner_free(search->runner);
    scenario_free(search->scenario);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

TEST(every_action_is_a_move_or_sets_up_the_start) {
    static const char *const for_the_start[] = {"scale-set", "set-phase", "add-machine"};
    for (size_t i = 0; i < action_count(); i++) {
        const char *name = action_at(i)->name;
        g_autofree char *key = g_strconcat(name, ": ", NULL);
        bool found =
            action_at(i)->only_initial ||
            FIND_ROW(name, for_the_start, COUNT_OF(for_the_start)) < COUNT_OF(for_the_start);
        for (const Move *move = moves; move < moves + move_count(); move++)
            found |= g_str_has_prefix(move->text, key) ||
                     (move->undo != NULL && strstr(move->undo, key) != NULL);
        CHECK_TEXT(found ? name : "no move", name);
    }
}

TEST(every_option_of_every_move_makes_a_scenario_that_loads) {
    static const char *const clusters[] = {
        "{duration: 1h, autoscaler: {}, pools: [{name: a, replicas: 2, zones: ['1'], max: 5, min: "
        "1}, "
        "{name: b, replicas: 1, absent: true}], workloads: [{name: web, replicas: 1}]}",
        "{duration: 1h, pools: [{name: a, manager: mco, replicas: 3}]}"};
    g_autoptr(Scenario) mcm = scenario_parse(clusters[0], "mcm.yaml", NULL, NULL);
    g_autoptr(Scenario) mco = scenario_parse(clusters[1], "mco.yaml", NULL, NULL);
    g_assert(mcm != NULL && mco != NULL);
    Rng rng = {0};
    for (uint16_t i = 0; i < move_count(); i++) {
        const Case *c = (moves[i].needs & NEEDS_MCO) != 0 ? mco->cases : mcm->cases;
        Site site = {.actor = i, .owner = (moves[i].needs & NEEDS_ABSENT) != 0, .number = 1};
        for (int draw = 0; draw < (strchr(moves[i].text, '<') != NULL ? 12 : 1); draw++) {
            Schedule story = {1, {{site, (uint32_t)rng_next(&rng), DEVIATION_INVENTED, MINUTE}}};
            g_autoptr(Doc) document = story_document(c, &story, &(StepOrigins){0});
            g_autoptr(GError) error = NULL;
            g_autoptr(Scenario) loaded =
                scenario_from_document(document, "story.yaml", NULL, &error);
            CHECK_TEXT(loaded == NULL ? error->message : moves[i].text, moves[i].text);
        }
    }
}

TEST(a_bare_cluster_yields_the_stranded_cordon_in_a_few_steps) {
    g_auto(Search) search = invent(FOUNDING, 3000);
    const GPtrArray *findings = search.exploration->findings;
    size_t fewest = SIZE_MAX;
    const Finding *first_of_defect = NULL;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (first_of_defect == NULL || finding->fix == ALL_CURES ||
            finding->fix != first_of_defect->fix) {
            CU_ASSERT(first_of_defect == NULL || finding->info.harm <= first_of_defect->info.harm);
            first_of_defect = finding;
        }
        g_autoptr(RunRecord) run = story_run(finding->run->text);
        CU_ASSERT(story_violation(run, finding->info.check) != NULL);
        if (g_str_has_prefix(finding->info.name, "no-stranded-cordon/marked-but-kept"))
            fewest = finding->draft->schedule.count;
    }
    CU_ASSERT(fewest <= 3);
}

TEST(explore_bounds_the_actions_and_their_number) {
    g_auto(Search) search = invent(FOUNDING "explore: {actions: [scale-up], max-steps: 1}", 1000);
    CU_ASSERT(search.exploration->findings->len > 0);
    for (guint i = 0; i < search.exploration->findings->len; i++) {
        const Finding *finding = search.exploration->findings->pdata[i];
        g_autoptr(Doc) saved = doc_parse(finding->run->text, "finding", NULL);
        CHECK_INT(doc_length(doc_get(saved, "steps")), 1);
        CU_ASSERT(doc_get(doc_item(doc_get(saved, "steps"), 0), "scale-up") != NULL);
    }
}

TEST(what_a_quota_makes_unavoidable_is_no_finding) {
#define FULL "duration: 5m\npools: [{name: worker, replicas: 2, quota: 2}]\n"
    g_autoptr(RunRecord) run = story_run(FULL "steps: [{at: 1m, rollout: worker}]");
    CU_ASSERT(story_violation(run, "converges") != NULL);
    g_auto(Search) search =
        invent(FULL "explore: {actions: [rollout], max-steps: 1, deviations: [pick]}", 40);
    for (guint i = 0; i < search.exploration->findings->len; i++)
        CU_ASSERT_STRING_NOT_EQUAL(((Finding *)search.exploration->findings->pdata[i])->info.check,
                                   "converges");
}

TEST(an_obstacle_excuses_only_if_the_story_keeps_it_there) {
#define UPDATE                                                                                     \
    "pools: [{name: worker, manager: mco, replicas: 2}], steps: [{at: 1m, rollout: worker}, "
#define QUOTA "pools: [{name: worker, replicas: 2, quota: 2}], steps: ["
    static const struct {
        const char *story;
        ObstacleType obstacle;
        bool unavoidable;
    } rows[] = {
        {UPDATE "{at: 10s, cordon: worker-1}]", OBSTACLE_CORDON, true},
        {UPDATE "{at: 10s, cordon: worker-1, as: drain}]", OBSTACLE_CORDON, false},
        {QUOTA "{at: 1m, scale: {pool: worker, replicas: 3}}]", OBSTACLE_QUOTA, true},
        {QUOTA "{at: 1m, rollout: worker}]", OBSTACLE_QUOTA, true},
        {QUOTA "{at: 1m, scale: {pool: worker, replicas: 5}}]", OBSTACLE_QUOTA,
         true}, // it freezes too
        // A VM that MCM has leaked holds the place, and no sweep takes it.
        {QUOTA "{at: 1s, cloud-fault: {call: delete, error: NotFound, for: 5m}}, {at: 1m, "
               "delete-machine: worker-1}], policy: {scripts: [{file: keep.lua, text: "
               "\"after('checkMachineClass', function() return false end)\"}]}",
         OBSTACLE_QUOTA, false},
    };
    g_autoptr(Runner) runner = runner_new();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autofree char *text = g_strdup_printf("{duration: 10m, %s}", rows[i].story);
        g_autoptr(Scenario) scenario = scenario_parse(text, "story.yaml", NULL, NULL);
        const Trial *trial = runner_try(runner, &(RunPlan){.c = scenario->cases});
        size_t matches = 0;
        for (size_t j = 0; j < trial->violation_count; j++)
            matches += trial->violations[j].obstacle.type == rows[i].obstacle &&
                       trial->violations[j].unavoidable == rows[i].unavoidable;
        CHECK_TEXT(matches == 1 ? text : "another verdict", text);
    }
}

TEST(a_place_for_auto_preservation_may_come_too_late) {
    g_autoptr(Scenario) scenario = story_load(
        "{duration: 5m, pools: [{name: worker, replicas: 2, healthTimeout: 1m}], steps: ["
        "{at: 10s, set-condition: {node: worker-2, type: KernelDeadlock, status: 'True'}},"
        "{when: {machine: worker-2, phase: Failed}, after: 110ms,"
        " configure: {pool: worker, autoPreserveFailedMachineMax: 1}}], policy: {mcm: hardened}}");
    g_autoptr(Runner) runner = runner_new();
    const Trial *trial = runner_try(runner, &(RunPlan){.c = scenario->cases});
    CU_ASSERT(trial->violation_count == 1 && trial->violations[0].unavoidable &&
              trial->violations[0].reason == REASON_PRESERVED_PLACE_FREE);
}

TEST(a_guarded_scale_down_is_one_that_the_autoscaler_would_make) {
    static const struct {
        const char *before;
        bool taken;
    } rows[] = {{"cordon: worker-2", true},
                {"rollout: worker", false},
                {"annotate: {machine: worker-1, preserve: now}", false},
                {"annotate: {machine: worker-1, preserve: now}}, "
                 "{at: 15s, configure: {pool: worker, preserveTimeout: 5m}",
                 false},
                {"restart: {process: mcm, down: 2m}", false}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        g_autofree char *text = g_strdup_printf(
            "{duration: 3m, pools: [{name: worker, replicas: 2}], steps: [{at: 10s, %s}, {at: 80s, "
            "scale-down: {nodes: worker-1, guarded: true}, optional: true}]}",
            rows[i].before);
        g_autoptr(RunRecord) run = story_run(text);
        CHECK_INT(story_when(run, "pool", "worker", "replicas", "1") == 80 * SECOND, rows[i].taken);
    }
}

TEST(a_deviation_names_the_pod_of_an_invented_workload) {
    g_autoptr(Scenario) bare = scenario_parse(FOUNDING, "story.yaml", NULL, NULL);
    uint16_t move = 0;
    while (moves[move].object != SETS_SCENARIO)
        move++;
    Site pod = {.actor = ACTOR_TERMINATION, .verb = VERB_EVICT, .kind = KIND_POD, .number = 2};
    Schedule schedule = {
        2, {{{.actor = move}, 0, DEVIATION_INVENTED, 0}, {pod, 1, DEVIATION_FAIL_BEFORE, 0}}};
    g_autoptr(Doc) document = story_with_schedule(bare->cases, &schedule);
    CHECK_TEXT(doc_get(doc_item(doc_get(document, "schedule"), 0), "name")->text, "app-2");
}
