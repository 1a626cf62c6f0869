// Each run is one piece of work. Its result is a Head, a double for each series, and then items:
// an ItemType and two texts.
#include "analysis/sweep/sweep.h"

#include <math.h>
#include <string.h>

#include "analysis/search/benign.h"
#include "analysis/sweep/axes.h"
#include "analysis/sweep/series.h"
#include "lang/policy_text.h"
#include "runner/messages.h"
#include "sim/jobs.h"

enum { MAX_ESTIMATES = 10000000 };

typedef struct {
    uint64_t seed;
    bool failed, in_overtime;
} Head;

typedef enum {
    ITEM_VIOLATION, // a check's name
    ITEM_REMARK,    // its subject, of which only the first is kept, and its message
    ITEM_IDLE_RULE, // its name, and why it could not fire
    ITEM_FIRED_RULE,
} ItemType;

typedef struct {
    Work work;
    const SweepPlan *plan;
    const Case *c;
    SweepRecord *record;

    // For running.
    Runner *runner;
    Scenario *loaded;
    size_t loaded_cell;
    GArray *first_placements; // that the loaded case's runs share

    // For collecting.
    Observations *samples; // of the current cell, one for each series
    GHashTable *subjects;  // of the remarks so far, and the rules that have fired
    GPtrArray *idle;       // of GStrv: a rule that was idle in some run, and why
    size_t runs, runs_in_overtime;
} Sweeping;

static void pack(GByteArray *out, ItemType type, const char *name, const char *text) {
    g_byte_array_append(out, &(guint8){(guint8)type}, 1);
    g_byte_array_append(out, (const guint8 *)name, (guint)strlen(name) + 1);
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
}

// `checks` are those that this run has packed already.
static void pack_violation(GByteArray *out, GHashTable *checks, const char *check) {
    if (g_hash_table_add(checks, (char *)check))
        pack(out, ITEM_VIOLATION, check, "");
}

static void pack_vacuities(GByteArray *out, const Case *c, const Trial *trial) {
    for (const Vacuity *each = trial->vacuities; each != NULL; each = each->next) {
        if (each->excused)
            continue;
        g_autofree char *place =
            g_strdup_printf("%s:%d", c->scenario->path,
                            each->step != NULL ? each->step->line : each->expectation->line);
        g_autofree char *message = vacuity_message(each);
        pack(out, ITEM_REMARK, place, message);
    }
    if (!trial->all_hit)
        pack(out, ITEM_REMARK, "schedule", "not reproduced, which is no proof of a fix");
}

// Returns whether the run fails. Unlike for `run`, what a case lists in `violates` may hold: where
// it does is the question.
static bool pack_trial(GByteArray *out, GHashTable *checks, const Case *c, const Trial *trial) {
    const bool vacuous = trial->vacuous || !trial->all_hit;
    bool failed = vacuous || trial->status != SIM_OK;
    for (size_t i = 0; i < trial->violation_count; i++) {
        pack_violation(out, checks, violation_name(c, &trial->violations[i]));
        failed |= !trial->violations[i].allowed;
    }
    if (vacuous) {
        pack_violation(out, checks, VACUOUS_CHECK);
        pack_vacuities(out, c, trial);
    }
    if (trial->status != SIM_OK)
        pack_violation(out, checks, ABORTED_CHECK);
    for (size_t i = 0; i < c->policy.rules.count; i++) {
        const Rule *rule = &c->policy.rules.items[i];
        pack(out, trial->firings[i] > 0 ? ITEM_FIRED_RULE : ITEM_IDLE_RULE, rule->name,
             rule->complaint != NULL ? rule->complaint : "");
    }
    return failed;
}

// The same for a case's further `schedules`.
static bool pack_schedules(GByteArray *out, GHashTable *checks, Runner *runner,
                           const RunPlan *plan) {
    g_autoptr(RunRecord) run = runner_record_schedules(runner, plan, KEEP_VERDICTS);
    bool failed = false;
    for (guint i = 0; i < run->violations->len; i++) {
        const RecordedViolation *each = &g_array_index(run->violations, RecordedViolation, i);
        pack_violation(out, checks, g_intern_string(each->check));
        failed |= !each->allowed;
    }
    return failed;
}

// A run that was cut short has no measures.
static bool pack_measures(GByteArray *out, const SweepRecord *record, const Case *c,
                          const Trial *trial, GError **error) {
    for (guint i = 0; i < record->series->len; i++) {
        double value = NAN;
        if (trial->status == SIM_OK &&
            !series_read(sweep_series(record, i), &c->spec, &trial->measures, &value, error))
            return false;
        g_byte_array_append(out, (const guint8 *)&value, sizeof value);
    }
    return true;
}

static bool load(Sweeping *sweeping, size_t cell, GError **error) {
    if (sweeping->loaded == NULL || sweeping->loaded_cell != cell) {
        g_clear_pointer(&sweeping->loaded, scenario_free);
        sweeping->loaded = sweep_load_cell(sweeping->record, sweeping->c, cell, error);
        sweeping->loaded_cell = cell;
        g_array_set_size(sweeping->first_placements, 0);
    }
    return sweeping->loaded != NULL;
}

static bool produce(Work *work, size_t index, GByteArray *out, GError **error) {
    Sweeping *sweeping = CONTAINER_OF(work, Sweeping, work);
    const SweepRecord *record = sweeping->record;
    if (!load(sweeping, index / record->seeds, error))
        return false;
    Case c = sweeping->loaded->cases[0];
    RunPlan plan = {.c = &c, .seed = sweeping->plan->seed, .measured = record->series->len > 0};
    plan.seed = plan_seed(&plan) + index % record->seeds;
    c.seed = UNSET;
    c.spec.first_placements = sweeping->first_placements;

    const Trial *trial = runner_try(sweeping->runner, &plan);
    Head head = {.seed = plan.seed, .in_overtime = trial->overtime > 0};
    g_byte_array_set_size(out, sizeof head);
    if (trial->status == SIM_SCRIPT_FAILED)
        input_error(error, INPUT_ERROR_INVALID, (Place){0}, "%s", trial->failure);
    if (trial->status == SIM_SCRIPT_FAILED || !pack_measures(out, record, &c, trial, error)) {
        g_autofree char *setting = sweep_setting(record, sweeping->loaded_cell);
        g_prefix_error(error, "with %s: ", setting);
        return false;
    }
    g_autoptr(GHashTable) checks = g_hash_table_new(g_str_hash, g_str_equal);
    head.failed = pack_trial(out, checks, &c, trial);
    if (c.schedules > 1)
        head.failed |= pack_schedules(out, checks, sweeping->runner, &plan);
    memcpy(out->data, &head, sizeof head);
    return true;
}

static gboolean is_of_rule(gconstpointer idle, gconstpointer name) {
    return g_str_equal(*(char *const *)idle, name);
}

static void collect_item(Sweeping *sweeping, size_t cell, ItemType type, const char *name,
                         const char *text) {
    if (type == ITEM_VIOLATION) {
        sweep_add_violations(sweeping->record, cell, name, 1);
    } else if (type == ITEM_IDLE_RULE) {
        if (!g_ptr_array_find_with_equal_func(sweeping->idle, name, is_of_rule, NULL))
            g_ptr_array_add(sweeping->idle,
                            g_strdupv((char *[]){(char *)name, (char *)text, NULL}));
    } else if (g_hash_table_add(sweeping->subjects, g_strdup(name)) && type == ITEM_REMARK) {
        g_autofree char *setting = sweep_setting(sweeping->record, cell);
        sweep_note(sweeping->record, "%s: %s (first with %s)", name, text, setting);
    }
}

static bool is_interrupted(const Sweeping *sweeping) {
    return sweeping->plan->interrupted != NULL && sweeping->plan->interrupted();
}

static bool collect(Work *work, size_t index, const guint8 *bytes, size_t length, GError **error) {
    Sweeping *sweeping = CONTAINER_OF(work, Sweeping, work);
    SweepRecord *record = sweeping->record;
    const size_t cell = index / record->seeds;
    const guint8 *end = bytes + length;
    Head head;
    memcpy(&head, bytes, sizeof head);
    bytes += sizeof head;
    if (head.failed && sweep_cell(record, cell)->failed++ == 0)
        sweep_cell(record, cell)->failing_seed = head.seed;
    sweeping->runs_in_overtime += head.in_overtime;
    const bool ends_cell = ++sweeping->runs % record->seeds == 0;
    for (guint i = 0; i < record->series->len; i++, bytes += sizeof(double)) {
        double value;
        memcpy(&value, bytes, sizeof value);
        sample_add(&sweeping->samples[i], value);
        if (ends_cell) {
            const SampleMean estimate = sample_mean(&sweeping->samples[i]);
            g_array_append_val(record->estimates, estimate);
            sweeping->samples[i] = (Observations){0};
        }
    }
    while (bytes < end) {
        const char *name = (const char *)bytes + 1, *text = name + strlen(name) + 1;
        collect_item(sweeping, cell, (ItemType)*bytes, name, text);
        bytes = (const guint8 *)text + strlen(text) + 1;
    }
    return !is_interrupted(sweeping);
}

static bool changes_a_measure(const SweepRecord *record, size_t axis) {
    const guint width = sweep_width(record);
    for (guint cell = 0; cell < record->cells->len; cell++) {
        const guint first = axis == 0 ? cell - cell % width : cell % width;
        for (guint series = 0; series < record->series->len; series++) {
            const SampleMean *own = sweep_estimate(record, cell, series);
            const SampleMean *other = sweep_estimate(record, first, series);
            if (own->unfinished != other->unfinished ||
                (own->unfinished == 0 && own->mean != other->mean))
                return true;
        }
    }
    return false;
}

static bool is_always_zero(const SweepRecord *record, guint series) {
    for (guint cell = 0; cell < record->cells->len; cell++)
        if (sweep_estimate(record, cell, series)->max != 0)
            return false;
    return true;
}

static bool seeds_matter(const SweepRecord *record) {
    for (guint i = 0; i < record->estimates->len; i++) {
        const SampleMean *estimate = &g_array_index(record->estimates, SampleMean, i);
        if (estimate->unfinished < record->seeds && estimate->min != estimate->max)
            return true;
    }
    return false;
}

static void note_measures(const Sweeping *sweeping) {
    SweepRecord *record = sweeping->record;
    if (record->seeds > 1 && record->series->len > 0 && !seeds_matter(record))
        sweep_note(record, "every seed gave the same figures; for a spread, give the world's times "
                           "as ranges, as in world: {nodeJoinTime: 1m..3m}");
    for (size_t axis = 0; record->series->len > 0 && axis < record->axis_count; axis++)
        if (record->axes[axis].values->len > 1 && !changes_a_measure(record, axis))
            sweep_note(record, "%s changes none of these measures in this story",
                       record->axes[axis].name);
    for (guint i = 0; i < record->series->len; i++) {
        const SweepSeries *series = sweep_series(record, i);
        if (*series->kind != '\0')
            continue;
        if (series->measure == MEASURE_ROLLOUT_TIME && is_always_zero(record, i))
            sweep_note(record, "nothing rolls out; add a step such as {at: 1m, rollout: POOL}");
        if (sweeping->runs_in_overtime > 0 && measure_grows_at_rest(series->measure))
            sweep_note(record,
                       "%s counts up to 'duration', and %zu of %zu runs went on past it; lengthen "
                       "it to count all of their work",
                       series->label, sweeping->runs_in_overtime, sweeping->runs);
    }
}

static void conclude(const Sweeping *sweeping) {
    SweepRecord *record = sweeping->record;
    if (sweeping->runs < sweeping->work.count) {
        const size_t finished = sweeping->runs / record->seeds, all = record->cells->len;
        const size_t width = sweep_width(record);
        const size_t kept = finished > width ? finished - finished % width : finished;
        g_autofree char *setting = sweep_setting(record, kept);
        sweep_note(record, "interrupted: %zu of %zu settings were not swept, from %s on",
                   all - kept, all, setting);
        sweep_truncate(record, kept);
    } else {
        note_measures(sweeping);
    }
    for (guint i = 0; i < sweeping->idle->len; i++) {
        char *const *rule = sweeping->idle->pdata[i];
        if (!g_hash_table_contains(sweeping->subjects, rule[0]))
            sweep_note(record, "%s never fired in any run%s%s", rule[0],
                       *rule[1] != '\0' ? ": " : "", rule[1]);
    }
    sweep_mark_best(record);
}

static SweepRecord *plan_record(const Case *c, const SweepPlan *plan, GError **error) {
    g_autoptr(SweepRecord) record = sweep_record_new();
    if (!sweep_add_axes(record, plan->vary, error) ||
        (plan->measures != NULL && !sweep_add_series(record, &c->spec, plan->measures, error)))
        return NULL;
    if (sweep_cell_count(record) * record->series->len > MAX_ESTIMATES) {
        input_error(error, INPUT_ERROR_INVALID, (Place){0},
                    "that makes more than ten million figures; take fewer measures or values");
        return NULL;
    }
    g_autofree char *profiles = policy_summary(c);
    record->path = g_string_chunk_insert(record->strings, c->scenario->path);
    record->scenario = g_string_chunk_insert(record->strings, c->scenario->name);
    record->case_name = g_string_chunk_insert(record->strings, c->name);
    record->profiles = g_string_chunk_insert(record->strings, profiles);
    record->seeds = plan->seeds;
    g_array_set_size(record->cells, (guint)sweep_cell_count(record));
    return g_steal_pointer(&record);
}

SweepRecord *sweep_run(const Case *c, const SweepPlan *plan, GError **error) {
    g_autoptr(SweepRecord) record = plan_record(c, plan, error);
    if (record == NULL)
        return NULL;
    g_autoptr(Runner) runner = runner_new();
    g_autofree Observations *samples = g_new0(Observations, record->series->len);
    g_autoptr(GHashTable) subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) idle = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GArray) first_placements = g_array_new(FALSE, FALSE, sizeof(FirstPlacement));
    Sweeping sweeping = {.work = {sweep_cell_count(record) * plan->seeds, produce, collect},
                         .plan = plan,
                         .c = c,
                         .record = record,
                         .runner = runner,
                         .first_placements = first_placements,
                         .samples = samples,
                         .subjects = subjects,
                         .idle = idle};
    // A range that ends out of bounds is refused before the long work.
    g_autoptr(GError) problem = NULL;
    if (load(&sweeping, 0, &problem) && load(&sweeping, record->cells->len - 1, &problem) &&
        !is_interrupted(&sweeping))
        jobs_run(&sweeping.work, plan->jobs, &problem);
    g_clear_pointer(&sweeping.loaded, scenario_free);
    if (problem != NULL) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    conclude(&sweeping);
    return g_steal_pointer(&record);
}
