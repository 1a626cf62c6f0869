#include "analysis/sweep/axes.h"

#include <inttypes.h>
#include <string.h>

#include "lang/script_keys.h"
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
    gint64 number = 0;
    bool is_number = g_ascii_string_to_signed(text, 10, 0, INT32_MAX, &number, NULL);
    *value = number;
    return is_number;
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
                                                   : g_strdup_printf("%" PRId64, value);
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
    SweepAxis *axis = &record->axes[record->axis_count++];
    axis->name = g_string_chunk_insert(record->strings, sides[0]);
    if (strstr(sides[1], "..") == NULL || strchr(sides[1], ',') != NULL) {
        g_auto(GStrv) values = g_strsplit(sides[1], ",", -1);
        for (char **value = values; *value != NULL; value++) {
            if (*g_strstrip(*value) == '\0')
                return refuse(error, argument, "a value is empty; take out the comma");
            add_value(record, axis, *value);
        }
        return true;
    }
    Range range;
    const char *problem = parse_range(sides[1], most_steps, &range);
    if (problem != NULL)
        return refuse(error, argument, problem);
    add_range(record, axis, range);
    return true;
}

bool sweep_add_axes(SweepRecord *record, char *const *arguments, GError **error) {
    for (size_t i = 0; arguments[i] != NULL; i++) {
        if (!add_axis(record, arguments[i],
                      arguments[1] == NULL ? STEPS_OF_ONE_AXIS : STEPS_OF_TWO_AXES, error))
            return false;
        if (sweep_cell_count(record) > SWEEP_MAX_CELLS)
            return refuse(error, arguments[i],
                          "that makes more than a million settings; take longer steps");
    }
    return true;
}

static const char *after(const char *text, const char *prefix) {
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

// The flag that a path means, in any of its three places or by its bare name; or NULL. A word that
// looks like a flag is taken for one, so that the loader offers the nearest.
static const char *flag_of(const Case *c, const char *path) {
    const char *within = after(after(path, "policy."), "autoscaler.");
    if (g_str_has_prefix(within, "flags."))
        return after(within, "flags.");
    const char *bare = after(after(path, "mcm."), "provider.");
    const bool looks_so = strchr(bare, '.') == NULL && strchr(bare, '-') != NULL &&
                          FIND_ROW(bare, switch_info, SWITCH_COUNT) == SWITCH_COUNT;
    return looks_so || is_flag_name(path) || doc_get(script_flags(&c->policy), path) != NULL ? path
                                                                                             : NULL;
}

// A switch and a component may go by their bare names, as for --policy. Of the two places for
// `defaults`, the top has the last word.
static char *whole_path(const char *path) {
    const char *within = after(path, "policy.");
    const char *name = after(within, "switches.");
    if (FIND_ROW(name, switch_info, SWITCH_COUNT) < SWITCH_COUNT)
        return g_strconcat("policy.switches.", name, NULL);
    if (FIND_ROW(path, component_names, COMPONENT_COUNT) < COMPONENT_COUNT)
        return g_strconcat("policy.", path, NULL);
    return g_strdup(g_str_equal(within, "defaults") ? within : path);
}

static bool item_matches(const Doc *item, const char *pattern) {
    const Doc *name = doc_get(item, "id") != NULL ? doc_get(item, "id") : doc_get(item, "name");
    return g_pattern_match_simple(pattern, name != NULL ? name->text : "");
}

static bool refuse_twice(GError **error, const char *path) {
    input_error(error, INPUT_ERROR_INVALID, (Place){0}, "%s: that value varies already", path);
    return false;
}

// A key with `*` in it stands for each item of a list that it matches.
static bool set_each(Doc *document, const char *path, const char *value, GPtrArray *written,
                     GError **error) {
    const char *star = strchr(path, '*');
    if (star == NULL) {
        if (g_ptr_array_find(written, doc_at_path(document, path), NULL))
            return refuse_twice(error, path);
        if (!doc_set_path(document, path, doc_new_text(value), error))
            return false;
        g_ptr_array_add(written, (Doc *)doc_at_path(document, path));
        return true;
    }
    const char *key = star, *rest = star + strcspn(star, ".");
    while (key > path && key[-1] != '.')
        key--;
    g_autofree char *list_path = g_strndup(path, (gsize)MAX(key - path - 1, 0));
    g_autofree char *pattern = g_strndup(key, (gsize)(rest - key));
    const Doc *list = doc_at_path(document, list_path);
    bool matched = false;
    for (guint i = 0; list != NULL && list->type == DOC_LIST && i < list->count; i++) {
        if (!item_matches(list->items[i], pattern))
            continue;
        matched = true;
        g_autofree char *one = g_strdup_printf("%s.%u%s", list_path, i + 1, rest);
        if (!set_each(document, one, value, written, error))
            return false;
    }
    if (!matched)
        input_error(error, INPUT_ERROR_INVALID, (Place){0},
                    "%s: '%s' is no list with an item whose id or name matches '%s'", path,
                    list_path, pattern);
    return matched;
}

static bool edit(Doc *document, const SweepRecord *record, const Case *c, size_t cell,
                 GError **error) {
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(Doc) policy = doc_new(DOC_MAP);
    Doc *flags = doc_set(policy, "flags", doc_new(DOC_MAP));
    for (size_t axis = 0; axis < record->axis_count; axis++) {
        const char *name = record->axes[axis].name, *value = sweep_value(record, cell, axis);
        const char *flag = flag_of(c, name);
        g_autofree char *path = whole_path(name);
        if (flag != NULL && doc_get(flags, flag) != NULL)
            return refuse_twice(error, name);
        if (flag != NULL)
            doc_set(flags, flag, doc_new_text(value));
        else if (!set_each(document, path, value, written, error))
            return false;
    }
    if (flags->count > 0)
        policy_lay_over(document, policy, SWITCHES_STAY);
    return true;
}

Scenario *sweep_load_cell(const SweepRecord *record, const Case *c, size_t cell, GError **error) {
    g_autoptr(Doc) document = doc_copy(c->document);
    Scenario *scenario = edit(document, record, c, cell, error)
                             ? scenario_from_document(document, c->scenario->path, NULL, error)
                             : NULL;
    if (scenario == NULL) {
        g_autofree char *setting = sweep_setting(record, cell);
        g_prefix_error(error, "with %s: ", setting);
    }
    return scenario;
}
