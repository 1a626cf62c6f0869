#include "cluster/observe/observe.h"

#include "cluster/import/import.h"
#include "cluster/observe/order.h"
#include "cluster/observe/replay.h"
#include "cluster/observe/story.h"
#include "runner/parting.h"

static char *wall_text(WallTime time) {
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / SECOND);
    return moment != NULL ? g_date_time_format(moment, "%Y-%m-%dT%H:%M:%SZ") : g_strdup("?");
}

// Leaves `*time` alone without a text.
static void read_moment(const ObserveSettings *settings, const char *text, WallTime origin,
                        WallTime *time, GError **error) {
    Time offset = 0;
    if (text != NULL && settings->parse_time(text, origin, &offset))
        *time = origin + CLAMP(offset, -MAX_DURATION, MAX_DURATION);
    else if (text != NULL)
        input_error(error, INPUT_ERROR_INVALID, (Place){0},
                    "'%s' is no time; give one such as 2026-03-01T08:30:00Z, 08:30 in UTC, or 10m "
                    "since the start",
                    text);
}

static Period choose_period(const CaptureCoverage *coverage, const ObserveSettings *settings,
                            GError **error) {
    Period span = coverage->span, period = span;
    if (span.from == 0) {
        input_error(error, INPUT_ERROR_INVALID, (Place){0},
                    "nothing happens in these files; give an audit log, or watches made with "
                    "--output-watch-events. For dumps alone there is 'scalerace import'");
        return span;
    }
    read_moment(settings, settings->from, span.from, &period.from, error);
    read_moment(settings, settings->to, span.from, &period.to, error);
    period = (Period){MAX(period.from, span.from) / SECOND * SECOND,
                      MIN(period.to, coverage->silent_until)};
    g_autofree char *from = wall_text(span.from), *to = wall_text(span.to);
    if (period.to < period.from || period.to - period.from > MAX_DURATION)
        input_error(error, INPUT_ERROR_INVALID, (Place){0},
                    "the history lasts from %s to %s; choose a part of that with --from and --to",
                    from, to);
    return period;
}

static void note_sources(const Excerpt *excerpt, GPtrArray *notes) {
    const Capture *capture = excerpt->capture;
    if (!excerpt->has_bodies)
        g_ptr_array_add(
            notes,
            g_strdup(
                "the audit log has no objects; add watches, or log at the level RequestResponse"));
    if (excerpt->coverage->partial != 0)
        g_ptr_array_add(
            notes,
            g_strdup(
                "without a dump of the start, objects show only once somebody writes to them"));
    for (guint i = 0; i < capture->logs.forced_drains->len; i++) {
        const ForcedDrain *drain = &g_array_index(capture->logs.forced_drains, ForcedDrain, i);
        WallTime time = coverage_log_time(excerpt->coverage, capture, drain->time);
        g_autofree char *when = wall_text(time), *name = g_utf8_make_valid(drain->machine, -1);
        bool repeats = i > 0 && strcmp(drain[-1].machine, drain->machine) == 0;
        if (!repeats && time >= excerpt->period.from && time <= excerpt->period.to)
            g_ptr_array_add(notes, g_strdup_printf("%s: the drain of %s was forced, since %s", when,
                                                   name, drain->why));
    }
}

// What the autoscaler did is among the steps, so its loop must not do it again.
static void recast(Sketch *sketch, const Excerpt *excerpt, const ObserveSettings *settings) {
    const Duration length = excerpt->period.to - excerpt->period.from;
    g_autofree char *start = wall_text(excerpt->period.from);
    doc_set(sketch->scenario, "description",
            doc_new_printf("What a cluster did from %s on.", start));
    with_duration(sketch->scenario, "duration",
                  (length + history_leeway.delay) / SECOND * SECOND + SECOND);
    doc_remove(sketch->scenario, "autoscaler");
    copy_field(sketch->scenario, "checks", settings->checks);
}

static bool judge(Observation *observation, const Excerpt *excerpt, const ObserveSettings *settings,
                  GError **error) {
    Sketch *sketch = observation->sketch;
    recast(sketch, excerpt, settings);
    g_autoptr(Scenario) tuned =
        scenario_from_document(sketch->scenario, "--checks", settings->overrides, error);
    if (tuned == NULL)
        return false;
    Case *c = &sketch->loaded->cases[0];
    c->checks = tuned->cases[0].checks;
    c->policy = tuned->cases[0].policy;
    c->policy.flag_given[FLAG_DRAIN_TIMEOUT] |=
        g_tree_lookup(sketch->inventory->control_plane, "machine-controller-manager") != NULL;
    c->spec.autoscaler = false;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Narrator) narrator = narrator_new(runner_sim(runner), &c->spec);
    RunRecord *record = observation->history =
        replay(runner, excerpt, sketch, narrator_observer(narrator));
    narrator_finish(narrator, excerpt, sketch->scenario);
    record->scenario =
        run_record_intern(record, settings->name != NULL ? settings->name : "history");
    record->path = run_record_intern(record, settings->path != NULL ? settings->path : "");
    record->description = run_record_intern(record, text_at(sketch->scenario, "description"));
    record->text = record->profiles = "";
    return spool_check(excerpt->capture->spool, error);
}

Observation *observe(Capture *capture, const ObserveSettings *settings, GError **error) {
    GError *failure = NULL;
    g_autoptr(Observation) observation = g_new0(Observation, 1);
    observation->notes = g_ptr_array_ref(capture->notes);
    observation->overrides = settings->overrides;
    order_entries(capture);
    CaptureCoverage coverage = coverage_of(capture);
    Excerpt excerpt = {capture, &coverage, .period = choose_period(&coverage, settings, &failure)};
    coverage_start_at(&coverage, capture, excerpt.period.from);
    if (failure == NULL && excerpt_open(&excerpt, settings->pool, &failure) &&
        (observation->inventory = excerpt_inventory(&excerpt, &failure)) != NULL &&
        (observation->sketch = import_sketch(observation->inventory, &failure)) != NULL &&
        judge(observation, &excerpt, settings, &failure))
        note_sources(&excerpt, observation->notes);
    excerpt_clear(&excerpt);
    coverage_clear(&coverage);
    if (failure == NULL)
        return g_steal_pointer(&observation);
    g_propagate_error(error, failure);
    return NULL;
}

void observation_free(Observation *observation) {
    g_clear_pointer(&observation->history, run_record_free);
    g_clear_pointer(&observation->sketch, sketch_free);
    g_clear_pointer(&observation->inventory, inventory_free);
    g_ptr_array_unref(observation->notes);
    g_free(observation);
}
