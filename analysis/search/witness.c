#include "analysis/search/witness.h"

#include "lang/schedule.h"
#include "sim/search/shrink.h"
#include "sim/search/survey.h"

// A few seconds. It is counted in events so that every machine stops at the same point.
enum { SHRINKING_EVENTS = 30000000 };

static Witness *open_witness(Runner *runner, const Doc *document, const char *path,
                             Symptom symptom) {
    Scenario *scenario = scenario_from_document(document, path, NULL, NULL);
    if (scenario == NULL)
        return NULL;
    Witness *witness = g_new0(Witness, 1);
    witness->scenario = scenario;
    witness->symptom = symptom;
    case_subject_init(&witness->subject, runner, &scenario->cases[0]);
    return witness;
}

void witness_free(Witness *witness) {
    scenario_free(witness->scenario);
    g_free(witness);
}

static void drop_other_expectations(Doc *document, const Case *c, Symptom symptom) {
    Doc *list = doc_get(document, "expect");
    bool any = false;
    for (size_t i = c->expectation_count; i-- > 0;) {
        const Expectation *expectation = &c->expectations[i];
        Breach breach = {.check = expectation->name, .reason = "", .expectation = expectation};
        if (breach_symptom(&breach) == symptom)
            any = true;
        else if (list->type == DOC_LIST)
            doc_remove_at(list, (guint)i);
    }
    if (!any)
        doc_remove(document, "expect");
}

Witness *witness_new(Runner *runner, const Case *c, const Schedule *schedule, Symptom symptom) {
    static const char *const dropped[] = {"violates", "may-violate", "schedules", "schedule",
                                          "plot"};
    g_autoptr(Doc) document = doc_copy(c->document);
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        doc_remove(document, dropped[i]);
    drop_other_expectations(document, c, symptom);
    g_autoptr(Witness) witness = open_witness(runner, document, c->scenario->path, symptom);
    if (witness == NULL || !schedule_reproduces(&witness->subject.subject, schedule, symptom))
        return NULL;
    witness->schedule = *schedule;
    schedule_date(&witness->subject.subject, &witness->schedule, witness->times);
    witness->vacuous = witness->subject.trial->vacuous;
    return g_steal_pointer(&witness);
}

// A story may not be cut until it fails by itself, as an expectation does that has lost its step;
// nor until a step has lost its target.
static bool tells_the_same_story(Witness *candidate, bool was_vacuous) {
    Subject *subject = &candidate->subject.subject;
    if (candidate->schedule.count > 0 &&
        schedule_reproduces(subject, &(Schedule){0}, candidate->symptom))
        return false;
    return schedule_transplant(subject, &candidate->schedule, candidate->times,
                               candidate->symptom) &&
           (was_vacuous || !candidate->subject.trial->vacuous);
}

// Takes the document if it still shows the symptom. `removed_step` is an index, or SIZE_MAX.
static bool adopt(Witness *witness, const Doc *document, size_t removed_step) {
    if (witness->subject.events > SHRINKING_EVENTS)
        return false;
    Subject *subject = &witness->subject.subject;
    g_autoptr(Witness) candidate =
        open_witness(witness->subject.runner, document, witness->scenario->path, witness->symptom);
    if (candidate == NULL)
        return false;
    for (size_t i = 0; i < witness->schedule.count; i++) {
        Deviation deviation = witness->schedule.deviations[i];
        if (deviation.site.verb == VERB_STEP && deviation.site.owner == removed_step)
            continue;
        if (deviation.site.verb == VERB_STEP && deviation.site.owner > removed_step)
            deviation.site.owner--;
        candidate->times[candidate->schedule.count] = witness->times[i];
        schedule_put(&candidate->schedule, deviation);
    }
    bool same = tells_the_same_story(candidate, witness->vacuous);
    candidate->subject.events = witness->subject.events += candidate->subject.events;
    if (!same)
        return false;
    Witness replaced = *witness;
    *witness = *candidate;
    *candidate = replaced;
    schedule_date(subject, &witness->schedule, witness->times);
    witness->vacuous = witness->subject.trial->vacuous;
    return true;
}

static void drop_steps(Witness *witness) {
    for (size_t i = witness_case(witness)->step_count; i-- > 0;) {
        g_autoptr(Doc) document = doc_copy(witness_case(witness)->document);
        if (witness_case(witness)->step_count == 1)
            doc_remove(document, "steps");
        else
            doc_remove_at(doc_get(document, "steps"), (guint)i);
        adopt(witness, document, i);
    }
}

// Tries the small sizes first, which also run fastest.
static void lower_replicas(Witness *witness, const char *list, guint index, int64_t least) {
    g_autoptr(Doc) document = doc_copy(witness_case(witness)->document);
    Doc *owner = (Doc *)doc_item(doc_get(document, list), index);
    const Doc *given = doc_get(owner, "replicas");
    int64_t replicas = given != NULL ? g_ascii_strtoll(given->text, NULL, 10) : 0;
    for (int64_t fewer = least; fewer < replicas; fewer += GREATER(fewer / 2, 1)) {
        doc_set(owner, "replicas", doc_new_printf("%" G_GINT64_FORMAT, fewer));
        if (adopt(witness, document, SIZE_MAX))
            return;
    }
}

void witness_shrink(Witness *witness) {
    // Nothing tells a cut that leaves such an expectation's point from one that misses it.
    if (witness->schedule.count == 0 && witness_case(witness)->expectation_count > 0)
        return;
    drop_steps(witness);
    for (guint i = 0; i < doc_length(doc_get(witness_case(witness)->document, "workloads")); i++)
        lower_replicas(witness, "workloads", i, 0);
    for (guint i = 0; i < doc_length(doc_get(witness_case(witness)->document, "pools")); i++)
        lower_replicas(witness, "pools", i, 1);
    schedule_shrink(&witness->subject.subject, &witness->schedule, witness->symptom);
    schedule_date(&witness->subject.subject, &witness->schedule, witness->times);
}

bool witness_replays(const Witness *witness, const Scenario *scenario, const char *cause,
                     Diagnosis *diagnosis) {
    return scenario != NULL &&
           diagnose(witness->subject.runner, &(RunPlan){.c = &scenario->cases[0]}, witness->symptom,
                    diagnosis) &&
           g_str_equal(diagnosis->cause, cause);
}

Doc *witness_document(const Witness *witness) {
    Doc *document = doc_copy(witness_case(witness)->document);
    if (witness->schedule.count > 0)
        doc_set(document, "schedule",
                schedule_to_document(witness_case(witness), &witness->schedule));
    return document;
}
