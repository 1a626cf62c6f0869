#include "analysis/compare/flaws.h"

#include "analysis/search/diagnosis.h"
#include "analysis/search/findings.h"
#include "sim/search/aim.h"
#include "sim/search/shrink.h"

static void flaw_free(gpointer pointer) {
    Flaw *flaw = pointer;
    g_free(flaw->check);
    g_free(flaw->cause);
    g_free(flaw->message);
    g_free(flaw->function);
    g_free(flaw);
}

static FlawSet *empty_set(void) {
    FlawSet *set = g_new0(FlawSet, 1);
    set->items = g_ptr_array_new_with_free_func(flaw_free);
    return set;
}

void flaws_free(FlawSet *set) {
    g_ptr_array_unref(set->items);
    g_free(set);
}

const Flaw *flaws_find(const FlawSet *set, const Flaw *flaw) {
    for (guint i = 0; i < set->items->len; i++) {
        const Flaw *known = set->items->pdata[i];
        if (known->coarse || flaw->coarse ? g_str_equal(known->check, flaw->check) &&
                                                g_str_equal(known->function, flaw->function)
                                          : g_str_equal(known->cause, flaw->cause))
            return known;
    }
    return NULL;
}

// Returns the known flaw of this cause, or else a new one like `details`. A NULL cause is coarse.
static Flaw *enter(FlawSet *set, const RecordedViolation *violation, const char *cause,
                   const Flaw *details) {
    Flaw *flaw = g_memdup2(details, sizeof *details);
    flaw->check = g_strdup(violation->check);
    flaw->message = g_strdup(violation->message);
    flaw->function = g_strdup(violation->line == 0 ? violation->function : "");
    flaw->coarse = cause == NULL;
    flaw->cause = cause != NULL ? g_strdup(cause)
                                : g_strconcat(flaw->check, *flaw->function != '\0' ? " in " : "",
                                              flaw->function, NULL);
    Flaw *known = (Flaw *)flaws_find(set, flaw);
    if (known != NULL)
        flaw_free(flaw);
    else
        g_ptr_array_add(set->items, flaw);
    return known != NULL ? known : flaw;
}

// The schedule must show the symptom.
static Flaw *enter_run(FlawSet *set, const Flaw *details) {
    g_auto(Diagnosis) diagnosis =
        diagnose_known(&set->subject, &details->schedule, details->symptom);
    return enter(set, diagnosis_violation(&diagnosis), diagnosis.cause, details);
}

FlawSet *flaws_new(Runner *runner, const Case *c, uint64_t seed) {
    FlawSet *set = empty_set();
    Flaw details = {.plain = true, .schedule = c->schedule};
    Outcome outcome;
    case_subject_init(&set->subject, runner, c);
    set->subject.plan.seed = seed;
    subject_try(&set->subject.subject, &c->schedule, &outcome);
    schedule_filter(&details.schedule, outcome.hit);
    for (size_t i = 0; i < outcome.symptom_count; i++) {
        details.symptom = outcome.symptoms[i];
        enter_run(set, &details);
    }
    return set;
}

FlawSet *flaws_restore(const RunRecord *run, const SearchRecord *search) {
    FlawSet *set = empty_set();
    const Flaw plain = {.plain = true}, searched = {0};
    for (guint i = 0; i < run->violations->len; i++)
        enter(set, &g_array_index(run->violations, RecordedViolation, i), NULL, &plain);
    for (guint i = 0; i < run->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(run->remarks, RecordedRemark, i);
        if (remark->type == REMARK_ABORTED)
            enter(set,
                  &(RecordedViolation){
                      .check = ABORTED_CHECK, .function = "", .message = remark->message},
                  NULL, &plain);
    }
    for (guint i = 0; search != NULL && i < search->findings->len; i++) {
        const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, i);
        enter(set, finding_violation(finding), finding->cause, &searched)->runs += finding->runs;
    }
    return set;
}

bool flaws_search(FlawSet *set, const SearchPlan *plan, Counting counting, GError **error) {
    Subject *subject = &set->subject.subject;
    SearchResult result;
    Schedule fatal;
    if (!search_run(subject, plan, &result, &fatal, error))
        return false;
    for (guint i = 0; i < result.sightings->len; i++) {
        const Sighting *sighting = &g_array_index(result.sightings, Sighting, i);
        Flaw details = {.symptom = sighting->symptom, .schedule = sighting->example};
        schedule_shrink(subject, &details.schedule, details.symptom);
        enter_run(set, &details)->runs += counting == SEARCH_COUNTED ? (int64_t)sighting->runs : 0;
    }
    g_array_unref(result.sightings);
    return true;
}

bool flaws_hides(const FlawSet *set, const Flaw *flaw) {
    for (guint i = 0; !flaw->plain && i < set->items->len; i++) {
        const Flaw *known = set->items->pdata[i];
        if (known->symptom == flaw->symptom && known->symptom != 0 && known->schedule.count == 0)
            return true;
    }
    return false;
}

// Adds the same sort of deviation, at any one of the places where the run offers it.
static void add_similar(Subject *subject, Survey *survey, const Deviation *model, Rng *rng,
                        Schedule *schedule) {
    size_t chosen = 0, seen = 0;
    survey_take(survey, subject, schedule);
    for (size_t i = 0; i < survey->count; i++)
        if (target_suits(&survey->targets[i], model) && rng_below(rng, ++seen) == 0)
            chosen = i;
    if (seen > 0)
        schedule_put(schedule, survey_move(survey, chosen, model));
}

// Under another policy the same race may need other step times, and hit other objects. A hidden
// flaw first needs a schedule that escapes the one which hides it.
static void try_similar_schedules(FlawSet *set, const Flaw *flaw, uint64_t attempts) {
    Subject *subject = &set->subject.subject;
    bool hidden = flaws_hides(set, flaw);
    Aim aim = {0};
    Survey survey = {0};
    Rng rng = {flaw->symptom};
    aim_prepare(&aim, subject, &(Schedule){0});
    for (; attempts > 0 && flaws_find(set, flaw) == NULL; attempts--) {
        Flaw details = {.symptom = flaw->symptom};
        aim_move_windows(&aim, &rng, &details.schedule);
        if (hidden && rng_below(&rng, 2) == 0)
            aim_add_deviation(&aim, draw_at_random(&rng), &details.schedule);
        if (hidden && schedule_reproduces(subject, &details.schedule, flaw->symptom))
            continue;
        for (size_t i = 0; i < flaw->schedule.count; i++)
            if (flaw->schedule.deviations[i].site.verb != VERB_STEP)
                add_similar(subject, &survey, &flaw->schedule.deviations[i], &rng,
                            &details.schedule);
        if (!schedule_reproduces(subject, &details.schedule, flaw->symptom))
            continue;
        if (!hidden)
            schedule_shrink(subject, &details.schedule, details.symptom);
        enter_run(set, &details);
    }
    survey_clear(&survey);
    aim_clear(&aim);
}

void flaws_replay(FlawSet *set, FlawSet *other, const Flaw *flaw, uint64_t attempts) {
    if (flaws_case(set) == NULL || flaws_case(other) == NULL || flaw->schedule.count == 0)
        return;
    Subject *subject = &set->subject.subject;
    Flaw details = {.symptom = flaw->symptom, .schedule = flaw->schedule};
    Time times[SCHEDULE_CAPACITY];
    schedule_date(&other->subject.subject, &details.schedule, times);
    if (schedule_transplant(subject, &details.schedule, times, details.symptom)) {
        schedule_shrink(subject, &details.schedule, details.symptom);
        enter_run(set, &details);
    }
    try_similar_schedules(set, flaw, attempts);
}

SearchRecord *flaws_shrink(const FlawSet *set, const Flaw *flaw) {
    const Case *c = flaws_case(set);
    g_autoptr(Doc) document = doc_copy(c->document);
    if (c->seed == UNSET && set->subject.plan.seed != 0)
        doc_set(document, "seed", doc_new_printf("%" G_GUINT64_FORMAT, set->subject.plan.seed));
    g_autoptr(Scenario) seeded = scenario_from_document(document, c->scenario->path, NULL, NULL);
    CaseSubject subject;
    case_subject_init(&subject, set->subject.runner, seeded->cases);

    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    g_array_append_vals(
        sightings, &(Sighting){.symptom = flaw->symptom, .runs = 1, .example = flaw->schedule}, 1);
    SearchRecord *record = search_record_of_case(seeded->cases);
    findings_add(record, &subject, sightings, NULL);
    return record;
}
