#include "tests/reports/sample.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <sqlite3.h>
#include <string.h>

static const char *word(RunRecord *run, Rng *rng) {
    static const char *const stems[] = {"", "node", "it's \"x\"; DROP TABLE runs", "日本\n", "007"};
    g_autofree char *text =
        g_strdup_printf("%s%.0d", stems[rng_below(rng, COUNT_OF(stems))], (int)rng_below(rng, 40));
    return run_record_intern(run, text);
}

static void add_rows(RunRecord *run, Rng *rng, guint rows) {
    for (guint i = 0; i < rows; i++) {
        RecordedEvent event = {.time = i,
                               .type = (EventType)rng_below(rng, EVENT_TYPES),
                               .cause = i,
                               .line = (int)i % 9,
                               .wrote = i % 2 == 0,
                               .unseen = i % 3 == 0};
        const char **event_texts[] = {&event.process, &event.actor,  &event.function,
                                      &event.verb,    &event.kind,   &event.name,
                                      &event.result,  &event.detail, &event.node};
        for (size_t j = 0; j < COUNT_OF(event_texts); j++)
            *event_texts[j] = word(run, rng);
        g_array_append_val(run->events, event);

        RecordedChange change = {.time = i * DAY, .event = i + 1};
        const char **change_texts[] = {&change.kind, &change.name, &change.field, &change.value,
                                       &change.actor};
        for (size_t j = 0; j < COUNT_OF(change_texts); j++)
            *change_texts[j] = word(run, rng);
        g_array_append_val(run->changes, change);
    }
}

RunRecord *sample_run(uint64_t seed, guint rows) {
    Rng rng = {seed};
    RunRecord *run = run_record_new();
    const char **texts[] = {&run->path,   &run->scenario,  &run->description,
                            &run->text,   &run->case_name, &run->profiles,
                            &run->policy, &run->schedule,  &run->version};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = word(run, &rng);
    run->line = 12;
    run->seed = seed;
    run->duration = 3000 * DAY;
    run->overtime = HOUR;
    run->origin = 1 + (Time)seed;
    run->events_simulated = (uint64_t)1 << 40;
    run->schedules = 50;
    run->kept = KEEP_TRACE;
    run->passed = seed % 2 == 1;
    const RecordedMeasure measures[] = {{"node-hours", "", "", 0.1},
                                        {"rollout-time", "pool", "a", NAN}};
    g_array_append_vals(run->measures, measures, COUNT_OF(measures));
    g_array_append_vals(run->places, &(RecordedPlace){"node", "n", "m", "pool", "zone"}, 1);
    run_record_violation(run,
                         (RecordedViolation){"check", "reason", 5, "kind", "object", "other kind",
                                             "other", "actor", "function", "message", "obstacle",
                                             MIN(rows, 1), 6, true, NO_EVENT});
    RecordedRemark remark = {REMARK_ABORTED, "subject", "message", 7, true, 3};
    g_array_append_val(run->remarks, remark);
    add_rows(run, &rng, rows);
    return run;
}

SearchRecord *sample_search(uint64_t seed) {
    SearchRecord *search = search_record_new();
    search->scenario = "searched";
    search->seed = seed;
    search->shard = 2;
    search->shards = 3;
    search->runs = 1000;
    for (uint64_t i = 0; i < 2; i++) {
        FindingRecord finding = {.check = "check",
                                 .cause = i == 0 ? "common" : "rare",
                                 .status = FINDING_KNOWN,
                                 .runs = 9,
                                 .deviations = "a\nb",
                                 .also_by = "",
                                 .fix = "",
                                 .steps_text = "",
                                 .file = "",
                                 .steps_file = "",
                                 .run = sample_run(seed + i, 5)};
        g_array_append_val(search->findings, finding);
    }
    return search;
}

static char *spell_out(const RunRecord *run) {
    GString *out = g_string_new(NULL);
    g_string_printf(
        out, "%s|%s|%s|%s|%s|%s|%s|%s|%s|%d|%" PRIu64 "|%" PRId64 "|%" PRIu64 "|%" PRId64 "|%u|%d",
        run->path, run->scenario, run->description, run->text, run->case_name, run->profiles,
        run->policy, run->schedule, run->version, run->line, run->seed, run->duration,
        run->events_simulated, run->schedules, run->kept, run->passed);
    g_string_append_printf(out, "|%" PRId64 "|%" PRId64, run->overtime, run->origin);
    for (guint i = 0; i < run->measures->len; i++) {
        const RecordedMeasure *m = &g_array_index(run->measures, RecordedMeasure, i);
        g_string_append_printf(out, "\nM%s|%s|%s|%a", m->name, m->kind, m->object, m->value);
    }
    for (guint i = 0; i < run->places->len; i++) {
        const RecordedPlace *p = &g_array_index(run->places, RecordedPlace, i);
        g_string_append_printf(out, "\nP%s|%s|%s|%s|%s", p->kind, p->name, p->machine, p->pool,
                               p->zone);
    }
    for (guint i = 0; i < run->violations->len; i++) {
        const RecordedViolation *v = &g_array_index(run->violations, RecordedViolation, i);
        g_string_append_printf(out, "\nV%s|%" PRId64 "|%s|%s|%s|%s|%s|%u|%d|%d", v->check, v->time,
                               v->kind, v->object, v->actor, v->function, v->message, v->event,
                               v->line, v->allowed);
        g_string_append_printf(out, "|%s|%s|%s|%s", v->reason, v->other_kind, v->other,
                               v->obstacle);
    }
    for (guint i = 0; i < run->remarks->len; i++) {
        const RecordedRemark *r = &g_array_index(run->remarks, RecordedRemark, i);
        g_string_append_printf(out, "\nR%u|%s|%s|%d|%d", r->type, r->subject, r->message, r->line,
                               r->fails);
    }
    for (guint i = 0; i < run->changes->len; i++) {
        const RecordedChange *c = &g_array_index(run->changes, RecordedChange, i);
        g_string_append_printf(out, "\nC%" PRId64 "|%s|%s|%s|%s|%s|%u", c->time, c->kind, c->name,
                               c->field, c->value, c->actor, c->event);
    }
    for (guint i = 0; i < run->events->len; i++) {
        const RecordedEvent *e = &g_array_index(run->events, RecordedEvent, i);
        g_string_append_printf(out, "\nE%" PRId64 "|%u|%u|%s|%s|%s|%s|%s|%s|%s|%s|%d", e->time,
                               e->type, e->cause, e->process, e->actor, e->function, e->verb,
                               e->kind, e->name, e->result, e->detail, e->line);
        g_string_append_printf(out, "|%s|%d|%d", e->node, e->wrote, e->unseen);
    }
    return g_string_free(out, FALSE);
}

bool runs_are_equal(const RunRecord *a, const RunRecord *b) {
    if (a == NULL || b == NULL)
        return false;
    g_autofree char *left = spell_out(a), *right = spell_out(b);
    return strcmp(left, right) == 0;
}

Scratch scratch_new(void) {
    char *folder = g_dir_make_tmp("scalerace-test-XXXXXX", NULL);
    return (Scratch){folder, g_build_filename(folder, "a.db", NULL),
                     g_build_filename(folder, "b ?#%é.db", NULL)};
}

void scratch_clear(Scratch *scratch) {
    g_autoptr(GDir) folder = g_dir_open(scratch->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
        g_remove(path);
    }
    g_remove(scratch->folder);
    g_free(scratch->folder);
    g_free(scratch->db);
    g_free(scratch->other_db);
}

Results *scratch_open(const char *path) {
    g_autoptr(GError) error = NULL;
    Results *results = results_open(path, RESULTS_WRITE, &error);
    if (results != NULL)
        results_start(results, "test", "scalerace test", &error);
    g_assert_no_error(error);
    return results;
}

static int keep_number(void *number, int count, char **values, char **names) {
    *(int64_t *)number = values[0] != NULL ? g_ascii_strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t scratch_query(const char *path, const char *sql) {
    sqlite3 *db;
    int64_t number = 0;
    if (sqlite3_open(path, &db) != SQLITE_OK ||
        sqlite3_exec(db, sql, keep_number, &number, NULL) != SQLITE_OK)
        number = -1;
    sqlite3_close(db);
    return number;
}
