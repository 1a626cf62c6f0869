#include "tests/recordings/history.h"

#include <string.h>

#define BLIP (2 * SECOND)
#define TOLERANCE (15 * SECOND)

// What the recordings have, with the defaults. Each kind starts with `exists`.
// clang-format off
static const struct {
    const char *kind, *field, *fallback;
} recorded[] = {
    {"machine", "exists", "false"}, {"machine", "set", ""}, {"machine", "phase", ""},
    {"machine", "deleting", "false"}, {"machine", "priority", "3"}, {"machine", "preserve", ""},
    {"machine", "preserved", "false"},
    {"pool", "exists", "false"}, {"pool", "replicas", "0"}, {"pool", "frozen", "false"},
    {"machineset", "exists", "false"}, {"machineset", "replicas", "0"},
    {"machineset", "frozen", "false"},
    {"vm", "exists", "false"},
    {"node", "exists", "false"}, {"node", "ready", "false"}, {"node", "unschedulable", "false"},
    {"node", "taints", ""}, {"node", "preserve", ""}, {"node", "scale-down-disabled", "false"},
    {"node", "pods", "0"}, {"node", "drain-requested", ""}, {"node", "drain-applied", ""},
    {"node", "rebooting", "false"},
    {"workload", "exists", "false"}, {"workload", "ready", "0"}, {"workload", "pending", "0"},
};
// clang-format on

// Of the objects that share one name.
typedef struct {
    GString *outcome, *story;
    GArray *times; // of Time, one for each value in `story`
} History;

static void history_clear(gpointer pointer) {
    History *history = pointer;
    g_string_free(history->outcome, TRUE);
    g_string_free(history->story, TRUE);
    g_array_unref(history->times);
}

static GPtrArray *series_of(const GArray *changes, const char *name, size_t row) {
    GPtrArray *series = g_ptr_array_new();
    for (guint i = 0; i < changes->len; i++) {
        RecordedChange *change = &g_array_index(changes, RecordedChange, i);
        if (strcmp(change->name, name) == 0 && strcmp(change->kind, recorded[row].kind) == 0 &&
            strcmp(change->field, recorded[row].field) == 0)
            g_ptr_array_add(series, change);
    }
    return series;
}

static Time time_at(const GPtrArray *series, guint index) {
    return ((const RecordedChange *)series->pdata[index])->time;
}

// Adds the values that differ from the one before and last long enough. Returns the last of them.
static const char *add_series(History *history, const GPtrArray *series, size_t row, Time until,
                              Duration least) {
    const char *value = recorded[row].fallback;
    for (guint i = 0; i < series->len; i++) {
        const RecordedChange *change = series->pdata[i];
        Time end = i + 1 < series->len ? time_at(series, i + 1) : until;
        if (end - change->time < least || strcmp(change->value, value) == 0)
            continue;
        value = change->value;
        g_string_append_printf(history->story, " %zu=%s", row, value);
        g_array_append_val(history->times, change->time);
    }
    return value;
}

static History history_of(const GArray *changes, const char *name) {
    History history = {g_string_new(NULL), g_string_new(NULL),
                       g_array_new(FALSE, FALSE, sizeof(Time))};
    gssize stem = -1;
    Time gone_at = FOREVER;
    for (size_t row = 0; row < COUNT_OF(recorded); row++) {
        g_autoptr(GPtrArray) series = series_of(changes, name, row);
        bool is_existence = strcmp(recorded[row].field, "exists") == 0;
        const char *last = add_series(&history, series, row, is_existence ? FOREVER : gone_at,
                                      is_existence ? 0 : BLIP);
        if (is_existence)
            gone_at = series->len > 0 && strcmp(last, "false") == 0
                          ? time_at(series, series->len - 1)
                          : FOREVER;
        if (gone_at == FOREVER && strcmp(last, recorded[row].fallback) != 0)
            g_string_append_printf(history.outcome, " %zu=%s", row, last);
        if (row == 0 && series->len > 0 && time_at(series, 0) > 0)
            stem = strrchr(name, '-') - name + 1; // a new machine, whose number does not count
    }
    if (history.outcome->len > 0)
        g_string_prepend_len(history.outcome, name, stem);
    g_string_prepend_len(history.story, name, stem);
    return history;
}

static GArray *histories_of(const GArray *changes) {
    GArray *histories = g_array_new(FALSE, FALSE, sizeof(History));
    g_array_set_clear_func(histories, history_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < changes->len; i++) {
        const char *name = g_array_index(changes, RecordedChange, i).name;
        if (!g_hash_table_add(seen, (gpointer)name))
            continue;
        History history = history_of(changes, name);
        if (history.times->len > 0)
            g_array_append_val(histories, history);
        else
            history_clear(&history);
    }
    return histories;
}

static int by_outcome(gconstpointer a, gconstpointer b) {
    return strcmp(((const History *)a)->outcome->str, ((const History *)b)->outcome->str);
}

static int by_story_and_times(gconstpointer a, gconstpointer b) {
    const History *left = a, *right = b;
    int order = strcmp(left->story->str, right->story->str);
    for (guint i = 0; order == 0 && i < left->times->len; i++) {
        Duration gap = g_array_index(left->times, Time, i) - g_array_index(right->times, Time, i);
        order = (gap > 0) - (gap < 0);
    }
    return order;
}

static char *outcome_of(GArray *histories) {
    GString *all = g_string_new(NULL);
    g_array_sort(histories, by_outcome);
    for (guint i = 0; i < histories->len; i++)
        if (g_array_index(histories, History, i).outcome->len > 0)
            g_string_append_printf(all, "%s\n", g_array_index(histories, History, i).outcome->str);
    return g_string_free(all, FALSE);
}

Agreement changes_agree(const GArray *simulated, const GArray *real) {
    g_autoptr(GArray) ours = histories_of(simulated), theirs = histories_of(real);
    g_autofree char *our_outcome = outcome_of(ours), *their_outcome = outcome_of(theirs);
    if (strcmp(our_outcome, their_outcome) != 0)
        return AGREES_IN_NOTHING;
    if (ours->len != theirs->len)
        return AGREES_IN_OUTCOME;
    g_array_sort(ours, by_story_and_times);
    g_array_sort(theirs, by_story_and_times);
    Agreement agreement = AGREES_IN_TIMING;
    for (guint i = 0; i < ours->len; i++) {
        const History *a = &g_array_index(ours, History, i),
                      *b = &g_array_index(theirs, History, i);
        if (!g_string_equal(a->story, b->story))
            return AGREES_IN_OUTCOME;
        for (guint j = 0; j < a->times->len; j++)
            if (ABS(g_array_index(a->times, Time, j) - g_array_index(b->times, Time, j)) >
                TOLERANCE)
                agreement = AGREES_IN_STORY;
    }
    return agreement;
}
