#include "analysis/sweep/sweep.h"

#include <string.h>

#include "lang/yaml/syntax.h"
#include "model/objects/field.h"

// The most steps of a range that has no step of its own.
enum { STEPS_OF_ONE_AXIS = 1000, STEPS_OF_TWO_AXES = 40 };

typedef struct {
    int64_t from, to, step;
    bool of_durations;
} Range;

static bool refuse(GError **error, const char *argument, const char *problem) {
    input_error(error, INPUT_ERROR_INVALID, (Place){0}, "--vary %s: %s", argument, problem);
    return false;
}

static bool parse_bound(const char *text, bool is_duration, int64_t *value) {
    if (is_duration)
        return parse_duration(text, value) == NULL && *value >= 0 && *value <= MAX_DURATION;
    return g_ascii_string_to_signed(text, 10, 0, INT32_MAX, value, NULL);
}

static int64_t round_step(int64_t length, int64_t most_steps) {
    static const int64_t steps[] = {1,          2,          5,           10,          20,
                                    50,         100,        200,         500,         SECOND,
                                    2 * SECOND, 5 * SECOND, 10 * SECOND, 30 * SECOND, MINUTE};
    int64_t step = 1;
    for (size_t i = 1; length > step * most_steps; i++)
        step = i < COUNT_OF(steps) ? steps[i] : step * 2;
    return step;
}

// Returns NULL, or else what is wrong.
static const char *parse_range(const char *text, int64_t most_steps, Range *range) {
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    g_auto(GStrv) rest = g_strsplit(ends[1], "/", 2);
    range->of_durations = strpbrk(text, "dhms") != NULL;
    if (rest[0] == NULL || !parse_bound(g_strstrip(ends[0]), range->of_durations, &range->from) ||
        !parse_bound(g_strstrip(rest[0]), range->of_durations, &range->to))
        return "a range needs two durations or two whole numbers, as in 60s..70s or 1..5";
    if (range->to < range->from)
        return "the range ends before it starts";
    range->step = round_step(range->to - range->from, most_steps);
    if (rest[1] != NULL &&
        (!parse_bound(g_strstrip(rest[1]), range->of_durations, &range->step) || range->step == 0))
        return "the step must be above zero and of the range's sort, as in 60s..70s/100ms";
    if ((range->to - range->from) / range->step >= SWEEP_MAX_CELLS)
        return "the range has more than a million values; take a longer step";
    return NULL;
}

static void add_value(SweepRecord *record, SweepAxis *axis, const char *text) {
    g_ptr_array_add(axis->values, g_string_chunk_insert(record->strings, text));
}

static void add_range(SweepRecord *record, SweepAxis *axis, Range range) {
    for (int64_t value = range.from; value <= range.to; value += range.step) {
        g_autofree char *text = range.of_durations ? g_strdup(duration_text(value).text)
                                                   : g_strdup_printf("%" G_GINT64_FORMAT, value);
        add_value(record, axis, text);
    }
}

static bool add_axis(SweepRecord *record, const char *argument, int64_t most_steps,
                     GError **error) {
    g_auto(GStrv) sides = g_strsplit(argument, "=", 2);
    if (g_strv_length(sides) < 2 || *sides[0] == '\0' || *sides[1] == '\0')
        return refuse(error, argument, "give a path and its values, as in steps.up.at=60s..70s");
    if (record->axis_count == SWEEP_MAX_AXES)
        return refuse(error, argument, "at most two values can vary");
    if (g_str_equal(record->axes[0].name, sides[0]))
        return refuse(error, argument, "that value varies already");
    SweepAxis *axis = &record->axes[record->axis_count++];
    axis->name = g_string_chunk_insert(record->strings, sides[0]);
    if (strstr(sides[1], "..") == NULL) {
        g_auto(GStrv) values = g_strsplit(sides[1], ",", -1);
        for (char **value = values; *value != NULL; value++)
            add_value(record, axis, g_strstrip(*value));
        return true;
    }
    Range range;
    const char *problem = parse_range(sides[1], most_steps, &range);
    if (problem != NULL)
        return refuse(error, argument, problem);
    add_range(record, axis, range);
    return true;
}

size_t sweep_cell_count(const SweepRecord *record) {
    size_t count = 1;
    for (size_t i = 0; i < record->axis_count; i++)
        count *= record->axes[i].values->len;
    return count;
}

SweepRecord *sweep_plan(Runner *runner, const Case *c, char *const *arguments, GError **error) {
    g_autoptr(SweepRecord) record = sweep_record_new();
    for (size_t i = 0; arguments[i] != NULL; i++) {
        if (!add_axis(record, arguments[i],
                      arguments[1] == NULL ? STEPS_OF_ONE_AXIS : STEPS_OF_TWO_AXES, error))
            return NULL;
        if (sweep_cell_count(record) > SWEEP_MAX_CELLS) {
            refuse(error, arguments[i], "that makes more than a million runs; take longer steps");
            return NULL;
        }
    }
    g_autoptr(RunRecord) plain = runner_record(runner, &(RunPlan){.c = c}, KEEP_VERDICTS);
    record->path = g_string_chunk_insert(record->strings, plain->path);
    record->scenario = g_string_chunk_insert(record->strings, plain->scenario);
    record->case_name = g_string_chunk_insert(record->strings, plain->case_name);
    record->profiles = g_string_chunk_insert(record->strings, plain->profiles);
    g_array_set_size(record->cells, (guint)sweep_cell_count(record));
    return g_steal_pointer(&record);
}

// A flag can stand in three places, of which `flags` has the last word. It, a switch and a
// component may also go by their bare names, as for --policy.
static char *whole_path(const char *path) {
    const char *last = strrchr(path, '.') != NULL ? strrchr(path, '.') + 1 : path;
    if (FIND_ROW(last, flag_info, FLAG_COUNT) < FLAG_COUNT)
        return g_strconcat("flags.", last, NULL);
    if (FIND_ROW(last, switch_info, SWITCH_COUNT) < SWITCH_COUNT)
        return g_strconcat("policy.switches.", last, NULL);
    if (FIND_ROW(path, component_names, COMPONENT_COUNT) < COMPONENT_COUNT)
        return g_strconcat("policy.", path, NULL);
    return g_strdup(path);
}

Scenario *sweep_load_cell(const SweepRecord *record, const Case *c, size_t cell, GError **error) {
    g_autoptr(Doc) document = doc_copy(c->document);
    g_autoptr(GString) setting = g_string_new("with");
    bool edited = true;
    for (size_t i = 0; edited && i < record->axis_count; i++) {
        const SweepAxis *axis = &record->axes[i];
        const char *value = axis->values->pdata[cell % axis->values->len];
        cell /= axis->values->len;
        g_string_append_printf(setting, " %s=%s", axis->name, value);
        g_autofree char *path = whole_path(axis->name);
        edited = doc_set_path(document, path, doc_new_text(value), error);
    }
    Scenario *scenario =
        edited ? scenario_from_document(document, c->scenario->path, NULL, error) : NULL;
    if (scenario == NULL)
        g_prefix_error(error, "%s: ", setting->str);
    return scenario;
}

void sweep_mark(SweepRecord *record, size_t cell, const char *check) {
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(record->checks, check, g_str_equal, &index)) {
        index = record->checks->len;
        if (index == SWEEP_MAX_CHECKS)
            return;
        g_ptr_array_add(record->checks, g_string_chunk_insert(record->strings, check));
    }
    g_array_index(record->cells, uint64_t, cell) |= (uint64_t)1 << index;
}

SweepRecord *sweep_record_new(void) {
    SweepRecord *record = g_new(SweepRecord, 1);
    *record = (SweepRecord){.path = "",
                            .scenario = "",
                            .case_name = "",
                            .profiles = "",
                            .checks = g_ptr_array_new(),
                            .cells = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
                            .strings = g_string_chunk_new(4096)};
    for (size_t i = 0; i < SWEEP_MAX_AXES; i++)
        record->axes[i] = (SweepAxis){"", g_ptr_array_new()};
    return record;
}

void sweep_record_free(SweepRecord *record) {
    for (size_t i = 0; i < SWEEP_MAX_AXES; i++)
        g_ptr_array_unref(record->axes[i].values);
    g_ptr_array_unref(record->checks);
    g_array_unref(record->cells);
    g_string_chunk_free(record->strings);
    g_free(record);
}
