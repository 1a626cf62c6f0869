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
static const char *trace(ShownRun *shown, Runner *runner, const Case *c) {
    const RunRecord *record = shown->record;
    const RunRecord *traced = shown->traced =
        c != NULL ? runner_record(runner, &(RunPlan){.c = c, .seed = record->seed}, KEEP_TRACE)
                  : NULL;
    if (traced != NULL && ended_early(traced) && !ended_early(record))
        return "The run is too long to trace, so its cause is not shown. A shorter duration would "
               "show it.";
    if (traced == NULL || traced->events_simulated != record->events_simulated ||
        traced->violations->len != record->violations->len ||
        traced->changes->len != record->changes->len)
        return "This version of scalerace does not repeat the stored run, so its cause is not "
               "shown.";
    shown->record = traced;
    return NULL;
}

ShownRun shown_run(Runner *runner, const RunRecord *record, const RecordedViolation *violation,
                   const Zoom *zoom) {
    ShownRun shown = {.record = record, .scenario = load_as_recorded(record)};
    const Case *c =
        shown.scenario != NULL ? scenario_find_case(shown.scenario, record->case_name) : NULL;
    if (c != NULL)
        shown.settings = c->plot;
    if (zoom != NULL)
        shown.settings.zoom = *zoom;
    if (record->kept < KEEP_TRACE &&
        (violation != NULL || shown.settings.zoom.mode == ZOOM_ON_WINDOW))
        shown.no_trace = trace(&shown, runner, c);
    if (violation != NULL && shown.record->kept == KEEP_TRACE) {
        const ptrdiff_t index =
            violation - &g_array_index(record->violations, RecordedViolation, 0);
        shown.explanation = explanation_new(
            shown.record, &g_array_index(shown.record->violations, RecordedViolation, index));
    }
    return shown;
}

void shown_run_clear(ShownRun *shown) {
    g_clear_pointer(&shown->explanation, explanation_free);
    g_clear_pointer(&shown->traced, run_record_free);
    g_clear_pointer(&shown->scenario, scenario_free);
}
