#include "analysis/search/diagnosis.h"

#include "analysis/explain/explanation.h"
#include "analysis/search/results.h"

static void diagnose_abort(Diagnosis *diagnosis, Time time) {
    RunRecord *run = diagnosis->run;
    RecordedViolation violation = {.check = ABORTED_CHECK,
                                   .time = time,
                                   .kind = "",
                                   .object = "",
                                   .actor = "",
                                   .function = "",
                                   .message = "",
                                   .event = run->events->len};
    for (guint i = 0; i < run->remarks->len; i++)
        if (g_array_index(run->remarks, RecordedRemark, i).type == REMARK_ABORTED)
            violation.message = g_array_index(run->remarks, RecordedRemark, i).message;
    diagnosis->violation = run->violations->len;
    diagnosis->cause = g_strdup(ABORTED_CHECK);
    g_array_append_val(run->violations, violation);
}

static char *name_cause(const Breach *breach, const RunRecord *run, guint index) {
    const RecordedViolation *violation = &g_array_index(run->violations, RecordedViolation, index);
    GString *cause = g_string_new(breach->check);
    if (breach->expectation == NULL) {
        g_string_append_printf(cause, "/%s", breach->reason);
        if (*violation->function != '\0')
            g_string_append_printf(cause, " in %s", violation->function);
        else if (*violation->actor != '\0')
            g_string_append_printf(cause, " by %s", violation->actor);
    }
    g_autoptr(Explanation) explanation = explanation_new(run, violation);
    if (*explanation->stale_kind != '\0')
        g_string_append_printf(cause, ", stale %s", explanation->stale_kind);
    return g_string_free(cause, FALSE);
}

bool diagnose(Runner *runner, const RunPlan *plan, Symptom symptom, Diagnosis *diagnosis) {
    const Trial *trial = runner_try(runner, plan);
    *diagnosis = (Diagnosis){0};
    if (symptom == SYMPTOM_ABORTED && trial->status != SIM_OK) {
        Time time = runner_sim(runner)->now;
        diagnosis->run = runner_record(runner, plan, KEEP_TRACE);
        diagnose_abort(diagnosis, time);
        return true;
    }
    for (guint i = 0; i < trial->breach_count; i++) {
        Breach breach = trial->breaches[i];
        if (breach_symptom(&breach) != symptom)
            continue;
        diagnosis->run = runner_record(runner, plan, KEEP_TRACE);
        if (diagnosis->run->violations->len <= i) { // the trace grew too long before it
            run_record_free(diagnosis->run);
            diagnosis->run = runner_record(runner, plan, KEEP_VERDICTS);
        }
        diagnosis->violation = i;
        diagnosis->cause = name_cause(&breach, diagnosis->run, i);
        return true;
    }
    return false;
}

Diagnosis diagnose_known(const CaseSubject *subject, const Schedule *schedule, Symptom symptom) {
    RunPlan plan = subject->plan;
    plan.schedule = schedule;
    Diagnosis diagnosis;
    if (!diagnose(subject->runner, &plan, symptom, &diagnosis))
        g_error("a schedule did not repeat its violation: the model is not deterministic");
    return diagnosis;
}

void diagnosis_clear(Diagnosis *diagnosis) {
    g_clear_pointer(&diagnosis->run, run_record_free);
    g_clear_pointer(&diagnosis->cause, g_free);
}

void diagnose_all(Runner *runner, const Case *c, GHashTable *causes) {
    CaseSubject subject;
    Outcome outcome;
    case_subject_init(&subject, runner, c);
    subject_try(&subject.subject, &c->schedule, &outcome);
    for (size_t i = 0; i < outcome.symptom_count; i++) {
        g_auto(Diagnosis) diagnosis = {0};
        if (diagnose(runner, &subject.plan, outcome.symptoms[i], &diagnosis))
            g_hash_table_add(causes, g_steal_pointer(&diagnosis.cause));
    }
}
