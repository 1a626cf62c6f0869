#include "cluster/play/round.h"

#include "cluster/observe/agreement.h"
#include "cluster/play/performance.h"
#include "cluster/play/preparation.h"
#include "runner/run.h"

const char *const play_verdict_words[PLAY_VERDICT_COUNT] = {"confirmed", "not reproduced",
                                                            "not reached"};

// The first is the class that the pool has now, which an earlier round may have taken from the
// rest.
static void turn_classes(Playground *playground) {
    char **classes = playground->venue.classes;
    if (classes == NULL)
        return;
    const char *current = template_name_of(
        roster_find(playground->roster, API_MACHINE_DEPLOYMENT, "", playground->venue.pools[0])
            ->manifest);
    guint at = 1;
    while (classes[at] != NULL && !g_str_equal(classes[at], current))
        at++;
    char *former = classes[0];
    classes[0] = g_strdup(current);
    if (classes[at] != NULL && !g_str_equal(former, PRESENT_CLASS)) {
        g_free(classes[at]);
        classes[at] = g_steal_pointer(&former);
    } else if (classes[at] != NULL) {
        loop_fail(playground->loop, "the pool has the class %s already; give --class another",
                  current);
    }
    g_free(former);
}

// The model gets the times that the cluster's cloud took, and the names that the history has.
static RunRecord *simulate(const Round *round, const Rehearsal *rehearsal, const Director *live,
                           GError **error) {
    static const char *const measured[] = {"vmCreateTime", "nodeJoinTime", "vmDeleteTime"};
    const Sketch *sketch = round->observation->sketch;
    g_autoptr(Doc) document = doc_copy(rehearsal->form->document);
    for (size_t i = 0; i < COUNT_OF(measured); i++)
        copy_field(ensure_map(document, "world"), measured[i],
                   doc_get(doc_get(sketch->scenario, "world"), measured[i]));
    if (rehearsal->overrides != NULL) // those of a fix
        doc_remove(document, "violates");
    g_auto(Director) director = {0};
    if (!director_load(&director, document, rehearsal->path, rehearsal->overrides,
                       live->translation.venue, error))
        return NULL;
    ClusterSpec *spec = &director.c->spec;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        FOR_EACH_NAME (name, &live->c->spec.names.by_name[kind]) {
            const char *text = name_table_text(&live->c->spec.names, kind, name);
            const SketchPool *pool = text != NULL && kind == KIND_POOL
                                         ? g_tree_lookup(sketch->pool_by_source, text)
                                         : NULL;
            if (text != NULL && name.owner < owner_count(spec, kind))
                name_table_add(&spec->names, &director.scenario->arena, kind, name,
                               pool != NULL ? pool->name : text);
        }
    }
    g_autoptr(Runner) runner = runner_new();
    // With its trace, since a picture would repeat it under the scenario's own names.
    return runner_record(runner, &(RunPlan){.c = director.c}, KEEP_TRACE);
}

static gint compare_times(gconstpointer left, gconstpointer right) {
    const RecordedViolation *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

static void add_expectations(RunRecord *history, const Performance *performance, const Case *c) {
    for (guint i = 0; i < performance->record->violations->len; i++) {
        RecordedViolation violation =
            g_array_index(performance->record->violations, RecordedViolation, i);
        violation.time += performance->director.translation.origin - history->origin;
        violation.event = violation.refusal = NO_EVENT;
        violation.allowed = history->passed = false;
        run_record_violation(history, violation);
    }
    g_array_sort(history->violations, compare_times);
    for (size_t i = 0; i < c->expectation_count; i++) {
        const char *why = condition_why_unseen(c->expectations[i].condition);
        if (why != NULL)
            run_record_remark(history, (RecordedRemark){REMARK_UNJUDGED, c->expectations[i].name,
                                                        why, .line = c->expectations[i].line});
    }
}

// Where a history cannot show the finding itself, what comes with it in the model will do.
static bool shows_finding(const RunRecord *history, const Form *form) {
    if (form->finding == NULL)
        return history->violations->len > 0;
    bool shows = record_violates(history, form->finding);
    for (guint i = 0; record_leaves_unjudged(history, form->finding) && i < form->predicted->len;
         i++)
        shows |= record_violates(history, form->predicted->pdata[i]);
    return shows;
}

// A violation without the finding's faults, or without the controllers, is some other story.
static PlayVerdict decide(Round *round, const Form *form, const GPtrArray *doubts) {
    const RunRecord *history = round->observation->history;
    if (round->misses->len == 0 && shows_finding(history, form))
        return CONFIRMED;
    for (guint i = 0; i < doubts->len; i++)
        g_ptr_array_add(round->misses, g_strdup(doubts->pdata[i]));
    if (form->finding != NULL && record_leaves_unjudged(history, form->finding))
        g_ptr_array_add(round->misses, g_strdup_printf("%s is unjudged", form->finding));
    if (form->finding != NULL && round->lateness > form->window / 2)
        g_ptr_array_add(round->misses, g_strdup("kubectl was too slow for this window"));
    return round->misses->len > 0 ? NOT_REACHED : NOT_REPRODUCED;
}

// Where the verdicts differ, a brief difference may be the reason.
static bool find_parting(Round *round) {
    const RunRecord *history = round->observation->history;
    return runs_part(history, round->simulated, &round->parting) ||
           (history->violations->len == 0 && round->simulated->violations->len > 0 &&
            runs_part_beyond(history, round->simulated,
                             (Leeway){HARMLESS_DELAY, history_leeway.ignored}, &round->parting));
}

Round *play_round(Playground *playground, const Rehearsal *rehearsal, GError **error) {
    g_autoptr(Scenario) scenario = scenario_from_document(
        rehearsal->form->document, rehearsal->path, rehearsal->overrides, error);
    if (scenario == NULL || !check_workloads(playground, &scenario->cases[0].spec, error))
        return NULL;
    turn_classes(playground);
    if (playground->loop->failure != NULL || !prepare(playground, &scenario->cases[0].spec)) {
        g_propagate_error(error, g_error_copy(playground->loop->failure));
        return NULL;
    }
    g_autofree char *news =
        g_strdup_printf("playing for %s", duration_text(rehearsal->length).text);
    playground->settings.say(news);
    g_autoptr(Performance) performance = perform_in(playground, rehearsal, error);
    if (performance == NULL)
        return NULL;
    g_autoptr(Round) round = g_new(Round, 1);
    *round = (Round){.misses = g_ptr_array_ref(performance->misses),
                     .lateness = performance->lateness,
                     .policy = overrides_new()};
    ObserveSettings settings = {.name = scenario->name,
                                .path = rehearsal->path,
                                .checks = doc_get(rehearsal->form->document, "checks"),
                                .overrides = round->policy};
    if (!overrides_add_policy_text(round->policy, performance->record->policy, rehearsal->path,
                                   error) ||
        (round->observation = observe(performance->capture, &settings, error)) == NULL ||
        (round->simulated = simulate(round, rehearsal, &performance->director, error)) == NULL)
        return NULL;
    RunRecord *history = round->observation->history;
    add_expectations(history, performance, &scenario->cases[0]);
    history->case_name = run_record_intern(history, rehearsal->case_name);

    round->verdict = decide(round, rehearsal->form, performance->doubts);
    round->parts = find_parting(round);
    return g_steal_pointer(&round);
}

void round_free(Round *round) {
    g_ptr_array_unref(round->misses);
    g_clear_pointer(&round->observation, observation_free);
    g_clear_pointer(&round->simulated, run_record_free);
    overrides_free(round->policy);
    g_free(round);
}
