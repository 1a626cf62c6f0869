#include "cli/traced_run.h"

static int rank_of(const RecordedViolation *violation) {
    return (violation->allowed ? 2 : 0) + (violation->line > 0 ? 1 : 0);
}

const RecordedViolation *most_telling_violation(const RunRecord *record) {
    const RecordedViolation *best = NULL;
    for (guint i = 0; i < record->violations->len; i++) {
        const RecordedViolation *violation =
            &g_array_index(record->violations, RecordedViolation, i);
        if (best == NULL || rank_of(violation) < rank_of(best))
            best = violation;
    }
    return best;
}

static Scenario *load_as_recorded(const RunRecord *record) {
    g_autoptr(Overrides) overrides = overrides_new();
    if (!overrides_add_policy_text(overrides, record->policy, record->path, NULL) ||
        (*record->schedule != '\0' && !overrides_set_schedule(overrides, record->schedule, NULL)))
        return NULL;
    return scenario_parse(record->text, record->path, overrides, NULL);
}

static bool ended_early(const RunRecord *record) {
    for (guint i = 0; i < record->remarks->len; i++)
        if (g_array_index(record->remarks, RecordedRemark, i).type == REMARK_ABORTED)
            return true;
    return false;
}

// Returns NULL, or else why it cannot.
static const char *repeat_with_trace(TracedRun *traced, Runner *runner, const Case *c) {
    const RunRecord *record = traced->record;
    const RunRecord *repeat = traced->repeat =
        c != NULL ? runner_record(runner, &(RunPlan){.c = c, .seed = record->seed}, KEEP_TRACE)
                  : NULL;
    if (repeat != NULL && ended_early(repeat) && !ended_early(record))
        return "The run is too long to trace, so its cause is not shown. A shorter duration would "
               "show it.";
    if (repeat == NULL || repeat->events_simulated != record->events_simulated ||
        repeat->violations->len != record->violations->len ||
        repeat->changes->len != record->changes->len)
        return "This version of scalerace does not repeat the stored run, so its cause is not "
               "shown.";
    traced->record = repeat;
    return NULL;
}

TracedRun traced_run(Runner *runner, const RunRecord *record, const RecordedViolation *violation,
                     const Zoom *zoom) {
    TracedRun traced = {.record = record, .scenario = load_as_recorded(record)};
    const Case *c =
        traced.scenario != NULL ? scenario_find_case(traced.scenario, record->case_name) : NULL;
    if (c != NULL)
        traced.settings = c->plot;
    if (zoom != NULL)
        traced.settings.zoom = *zoom;
    if (record->kept < KEEP_TRACE &&
        (violation != NULL || traced.settings.zoom.mode == ZOOM_ON_WINDOW))
        traced.no_trace = repeat_with_trace(&traced, runner, c);
    if (violation != NULL && traced.record->kept == KEEP_TRACE) {
        const ptrdiff_t index =
            violation - &g_array_index(record->violations, RecordedViolation, 0);
        traced.explanation = explanation_new(
            traced.record, &g_array_index(traced.record->violations, RecordedViolation, index));
    }
    return traced;
}

void traced_run_clear(TracedRun *traced) {
    g_clear_pointer(&traced->explanation, explanation_free);
    g_clear_pointer(&traced->repeat, run_record_free);
    g_clear_pointer(&traced->scenario, scenario_free);
}
