#include "runner/parting.h"

enum { RUNS = 2, AGREED = -1 };

// One field of one object, in both runs.
typedef struct {
    const char *values[RUNS];
    Parting since; // its time is AGREED while the values are equal
    size_t order;  // of the change that began the difference
} Pair;

// Of the fields that a cluster's user would notice.
typedef struct {
    const Field *field;
    const char *kind;
    const char *at_first;
    GHashTable *pairs; // by the object's name
} Column;

typedef struct {
    GArray *columns;
    Pair earliest; // that has lasted
    size_t changes_seen;
    Duration delay;
} Comparison;

static void end_difference(Comparison *comparison, Pair *pair, Time now) {
    if (pair->since.time != AGREED && now - pair->since.time > comparison->delay &&
        pair->order < comparison->earliest.order)
        comparison->earliest = *pair;
    pair->since.time = AGREED;
}

static void set_value(Comparison *comparison, const Column *column, const RecordedChange *change,
                      int run, const char *value) {
    Pair *pair = g_hash_table_lookup(column->pairs, change->name);
    if (pair == NULL) {
        pair = g_new(Pair, 1);
        *pair = (Pair){.values = {column->at_first, column->at_first}, .since.time = AGREED};
        g_hash_table_insert(column->pairs, (gpointer)change->name, pair);
    }
    pair->values[run] = value;
    if (g_str_equal(pair->values[0], pair->values[1])) {
        end_difference(comparison, pair, change->time);
    } else if (pair->since.time == AGREED || pair->since.time == change->time) {
        pair->since = (Parting){change->time,
                                column->kind,
                                change->name,
                                column->field->name,
                                {pair->values[0], pair->values[1]}};
        pair->order = comparison->changes_seen++;
    }
}

static void apply(Comparison *comparison, const RecordedChange *change, int run) {
    const bool removed = change_is_removal(change);
    for (guint i = 0; i < comparison->columns->len; i++) {
        const Column *column = &g_array_index(comparison->columns, Column, i);
        if (g_str_equal(column->kind, change->kind) &&
            (removed || g_str_equal(column->field->name, change->field)))
            set_value(comparison, column, change, run, removed ? column->at_first : change->value);
    }
}

static Time time_at(const RunRecord *record, guint index) {
    return index < record->changes->len ? g_array_index(record->changes, RecordedChange, index).time
                                        : FOREVER;
}

const Leeway history_leeway = {30 * SECOND, (const char *const[]){"node.pods", "vm.*", NULL}};

static bool is_ignored(Leeway leeway, const char *kind, const Field *field) {
    g_autofree char *name = g_strjoin(".", kind, field->name, NULL);
    for (const char *const *each = leeway.ignored; each != NULL && *each != NULL; each++)
        if (g_pattern_match_simple(*each, name))
            return true;
    return false;
}

static const char *default_of(const Field *field) {
    return field->type == VALUE_BOOLEAN ? "false" : field->type == VALUE_COUNT ? "0" : "";
}

static GArray *columns_new(Leeway leeway) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const Fields fields = fields_of(kind);
        for (const Field *field = fields.items; field < fields.items + fields.count; field++)
            if ((field->senses & SENSE_NOTICED) != 0 &&
                !is_ignored(leeway, kind_info[kind].name, field))
                g_array_append_vals(
                    columns,
                    &(Column){field, kind_info[kind].name, default_of(field),
                              g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)},
                    1);
    }
    return columns;
}

bool runs_part(const RunRecord *first, const RunRecord *second, Parting *parting) {
    const bool real = run_record_is_history(first) || run_record_is_history(second);
    return runs_part_beyond(first, second, real ? history_leeway : (Leeway){HARMLESS_DELAY, NULL},
                            parting);
}

bool runs_part_beyond(const RunRecord *first, const RunRecord *second, Leeway leeway,
                      Parting *parting) {
    const RunRecord *runs[RUNS] = {first, second};
    const Time end = MIN(first->duration, second->duration);
    g_autoptr(GArray) columns = columns_new(leeway);
    Comparison comparison = {.columns = columns, .earliest.order = SIZE_MAX, .delay = leeway.delay};
    for (guint next[RUNS] = {0, 0};;) {
        const int run = time_at(second, next[1]) < time_at(first, next[0]) ? 1 : 0;
        if (time_at(runs[run], next[run]) > end)
            break;
        apply(&comparison, &g_array_index(runs[run]->changes, RecordedChange, next[run]++), run);
    }
    for (guint i = 0; i < columns->len; i++) {
        g_autoptr(GHashTable) table = g_array_index(columns, Column, i).pairs;
        GHashTableIter pairs;
        gpointer pair = NULL;
        g_hash_table_iter_init(&pairs, table);
        while (g_hash_table_iter_next(&pairs, NULL, &pair))
            end_difference(&comparison, pair, end);
    }
    *parting = comparison.earliest.since;
    return comparison.earliest.order != SIZE_MAX;
}

char *parting_describe(const Parting *parting, size_t run) {
    static const struct {
        const char *field, *if_false, *if_true;
    } wordings[] = {{"exists", "does not exist", "exists"},
                    {"frozen", "is not frozen", "is frozen"},
                    {"deleting", "is not deleted", "is deleted"},
                    {"preserved", "is not preserved", "is preserved"},
                    {"ready", "is not Ready", "is Ready"},
                    {"unschedulable", "is not cordoned", "is cordoned"},
                    {"rebooting", "is not rebooting", "is rebooting"}};
    const char *value = parting->values[run];
    const bool is_true = g_str_equal(value, "true");
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (g_str_equal(wordings[i].field, parting->field) &&
            (is_true || g_str_equal(value, "false")))
            return g_strjoin(" ", parting->kind, parting->name,
                             is_true ? wordings[i].if_true : wordings[i].if_false, NULL);
    return g_strdup_printf("%s %s has %s: %s", parting->kind, parting->name, parting->field,
                           *value != '\0' ? value : "none");
}
