#include "scenarios/compare/dossier.h"

#include "scenarios/search/diagnosis.h"
#include "scenarios/search/findings.h"
#include "sim/search/shrink.h"
#include "sim/search/survey.h"

static void flaw_free(gpointer pointer) {
    Flaw *flaw = pointer;
    g_free(flaw->check);
    g_free(flaw->cause);
    g_free(flaw->message);
    g_free(flaw->function);
    g_free(flaw);
}

static Dossier *empty_dossier(void) {
    Dossier *dossier = g_new0(Dossier, 1);
    dossier->flaws = g_ptr_array_new_with_free_func(flaw_free);
    return dossier;
}

void dossier_free(Dossier *dossier) {
    g_ptr_array_unref(dossier->flaws);
    g_free(dossier);
}

const Flaw *dossier_find(const Dossier *dossier, const Flaw *flaw) {
    for (guint i = 0; i < dossier->flaws->len; i++) {
        const Flaw *known = dossier->flaws->pdata[i];
        if (known->coarse || flaw->coarse ? g_str_equal(known->check, flaw->check) &&
                                                g_str_equal(known->function, flaw->function)
                                          : g_str_equal(known->cause, flaw->cause))
            return known;
    }
    return NULL;
}

// Returns the known flaw of this cause, or else a new one like `details`. A NULL cause is coarse.
static Flaw *enter(Dossier *dossier, const RecordedViolation *violation, const char *cause,
                   const Flaw *details) {
    Flaw *flaw = g_memdup2(details, sizeof *details);
    flaw->check = g_strdup(violation->check);
    flaw->message = g_strdup(violation->message);
    flaw->function = g_strdup(violation->line == 0 ? violation->function : "");
    flaw->coarse = cause == NULL;
    flaw->cause = cause != NULL ? g_strdup(cause)
                                : g_strconcat(flaw->check, *flaw->function != '\0' ? " in " : "",
                                              flaw->function, NULL);
    Flaw *known = (Flaw *)dossier_find(dossier, flaw);
    if (known != NULL)
        flaw_free(flaw);
    else
        g_ptr_array_add(dossier->flaws, flaw);
    return known != NULL ? known : flaw;
}

// The schedule must show the symptom.
static Flaw *enter_run(Dossier *dossier, const Flaw *details) {
    RunPlan plan = dossier->subject.plan;
    plan.schedule = &details->schedule;
    g_auto(Diagnosis) diagnosis = {0};
    if (!diagnose(dossier->subject.runner, &plan, details->symptom, &diagnosis))
        g_error("a schedule did not repeat its violation: the model is not deterministic");
    return enter(dossier,
                 &g_array_index(diagnosis.run->violations, RecordedViolation, diagnosis.violation),
                 diagnosis.cause, details);
}

Dossier *dossier_new(Runner *runner, const Case *c, uint64_t seed) {
    Dossier *dossier = empty_dossier();
    Subject *subject = &dossier->subject.subject;
    Flaw details = {.plain = true, .schedule = c->schedule};
    Outcome outcome;
    case_subject_init(&dossier->subject, runner, c);
    dossier->subject.plan.seed = seed;
    subject->run(subject, &(Probe){.schedule = &c->schedule}, &outcome);
    schedule_filter(&details.schedule, outcome.hit);
    for (size_t i = 0; i < outcome.symptom_count; i++) {
        details.symptom = outcome.symptoms[i];
        enter_run(dossier, &details);
    }
    return dossier;
}

Dossier *dossier_restore(const RunRecord *run, const SearchRecord *search) {
    Dossier *dossier = empty_dossier();
    const Flaw plain = {.plain = true}, searched = {0};
    for (guint i = 0; i < run->violations->len; i++)
        enter(dossier, &g_array_index(run->violations, RecordedViolation, i), NULL, &plain);
    for (guint i = 0; i < run->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(run->remarks, RecordedRemark, i);
        if (remark->type == REMARK_ABORTED)
            enter(dossier,
                  &(RecordedViolation){
                      .check = ABORTED_CHECK, .function = "", .message = remark->message},
                  NULL, &plain);
    }
    for (guint i = 0; search != NULL && i < search->findings->len; i++) {
        const FindingRecord *finding = &g_array_index(search->findings, FindingRecord, i);
        enter(dossier, finding_violation(finding), finding->cause, &searched)->runs +=
            finding->runs;
    }
    return dossier;
}

bool dossier_search(Dossier *dossier, const SearchPlan *plan, Counting counting, GError **error) {
    Subject *subject = &dossier->subject.subject;
    SearchResult result;
    Schedule fatal;
    if (!search_run(subject, plan, &result, &fatal, error))
        return false;
    for (guint i = 0; i < result.sightings->len; i++) {
        const Sighting *sighting = &g_array_index(result.sightings, Sighting, i);
        Flaw details = {.symptom = sighting->symptom, .schedule = sighting->example};
        schedule_shrink(subject, &details.schedule, details.symptom);
        enter_run(dossier, &details)->runs +=
            counting == SEARCH_COUNTED ? (int64_t)sighting->runs : 0;
    }
    g_array_unref(result.sightings);
    return true;
}

void dossier_replay(Dossier *dossier, Dossier *other, const Flaw *flaw) {
    if (dossier_case(dossier) == NULL || dossier_case(other) == NULL)
        return;
    Subject *subject = &dossier->subject.subject;
    Flaw details = {.symptom = flaw->symptom, .schedule = flaw->schedule};
    Time times[SCHEDULE_CAPACITY];
    schedule_date(&other->subject.subject, &details.schedule, times);
    if (!schedule_transplant(subject, &details.schedule, times, details.symptom))
        return;
    schedule_shrink(subject, &details.schedule, details.symptom);
    enter_run(dossier, &details);
}

SearchRecord *dossier_shrink(const Dossier *dossier, const Flaw *flaw) {
    const Case *c = dossier_case(dossier);
    g_autoptr(Doc) document = doc_copy(c->document);
    if (c->seed == UNSET && dossier->subject.plan.seed != 0)
        doc_set(document, "seed", doc_new_printf("%" G_GUINT64_FORMAT, dossier->subject.plan.seed));
    g_autoptr(Scenario) seeded = scenario_from_document(document, c->scenario->path, NULL, NULL);
    CaseSubject subject;
    case_subject_init(&subject, dossier->subject.runner, seeded->cases);

    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    g_array_append_vals(
        sightings, &(Sighting){.symptom = flaw->symptom, .runs = 1, .example = flaw->schedule}, 1);
    SearchRecord *record = search_record_new();
    record->scenario = search_record_intern(record, c->scenario->name);
    record->case_name = search_record_intern(record, c->name);
    findings_add(record, &subject, sightings, NULL);
    return record;
}
