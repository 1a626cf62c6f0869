#include "cli/traced_run.h"

// A trace starts at about so many simulated events before what it is to show.
enum { EVENTS_OF_LEAD = 100000 };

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

static Scenario *load(const RunRecord *record, const char *text, const char *schedule) {
    g_autoptr(Overrides) overrides = overrides_new();
    if (!overrides_add_policy_text(overrides, record->policy, record->path, NULL) ||
        (*schedule != '\0' && !overrides_set_schedule(overrides, schedule, NULL)))
        return NULL;
    return scenario_parse(text, record->path, overrides, NULL);
}

RunRecord *run_like(Runner *runner, const RunRecord *record, const char *text) {
    g_autoptr(Scenario) scenario = load(record, text, "");
    return scenario != NULL
               ? runner_record(runner, &(RunPlan){.c = scenario->cases, .seed = record->seed},
                               KEEP_CHANGES)
               : NULL;
}

// Events may crowd, so a trace that is full before `time` is made again from later on.
static RunRecord *trace_up_to(Runner *runner, const RunRecord *record, const Case *c, Time time) {
    const double share = (double)EVENTS_OF_LEAD / (double)MAX(record->events_simulated, 1);
    Duration lead = (Duration)(MIN(share, 1) * (double)(record->duration + record->overtime));
    for (;;) {
        const RunPlan plan = {
            .c = c, .seed = record->seed, .traced = {MAX(time - lead, 0), FOREVER}};
        RunRecord *repeat = runner_record(runner, &plan, KEEP_TRACE);
        if (repeat->traced.to >= time || lead == 0)
            return repeat;
        lead = (repeat->traced.to - repeat->traced.from) / 2;
        run_record_free(repeat);
    }
}

// Returns NULL, or else why it cannot.
static const char *repeat_with_trace(TracedRun *traced, Runner *runner, const Case *c, Time time) {
    const RunRecord *record = traced->record;
    if (run_record_is_history(record))
        return "The history was stored without its requests, so no cause is shown.";
    const RunRecord *repeat = traced->repeat =
        c != NULL ? trace_up_to(runner, record, c, time) : NULL;
    if (repeat == NULL || repeat->events_simulated != record->events_simulated ||
        repeat->violations->len != record->violations->len ||
        (record->kept > KEEP_VERDICTS && repeat->changes->len != record->changes->len))
        return "This version of scalerace does not repeat the stored run, so its cause is not "
               "shown.";
    traced->record = repeat;
    return NULL;
}

TracedRun traced_run(Runner *runner, const RunRecord *record, const RecordedViolation *violation,
                     const Zoom *zoom) {
    TracedRun traced = {.record = record,
                        .scenario = run_record_is_history(record)
                                        ? NULL
                                        : load(record, record->text, record->schedule)};
    const Case *c =
        traced.scenario != NULL ? scenario_find_case(traced.scenario, record->case_name) : NULL;
    if (c != NULL)
        traced.settings = c->plot;
    if (zoom != NULL)
        traced.settings.zoom = *zoom;
    const bool windowed = traced.settings.zoom.mode == ZOOM_ON_WINDOW;
    if (record->kept < KEEP_TRACE && (violation != NULL || windowed))
        traced.no_trace = repeat_with_trace(&traced, runner, c,
                                            windowed ? traced.settings.zoom.from : violation->time);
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
