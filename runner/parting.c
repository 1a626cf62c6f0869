#include "runner/parting.h"

enum { RUNS = 2, AGREED = -1 };

typedef struct {
    const char *kind, *field, *at_first;
    const char *if_false, *if_true; // of a boolean
} StoryField;

// What a cluster's user would notice.
static const StoryField story_fields[] = {
    {"pool", "replicas", "0", NULL, NULL},
    {"pool", "frozen", "false", "is not frozen", "is frozen"},
    {"machineset", "replicas", "0", NULL, NULL},
    {"machine", "exists", "false", "does not exist", "exists"},
    {"machine", "phase", "", NULL, NULL},
    {"machine", "deleting", "false", "is not deleted", "is deleted"},
    {"machine", "preserved", "false", "is not preserved", "is preserved"},
    {"vm", "exists", "false", "does not exist", "exists"},
    {"node", "exists", "false", "does not exist", "exists"},
    {"node", "ready", "false", "is not Ready", "is Ready"},
    {"node", "unschedulable", "false", "is not cordoned", "is cordoned"},
    {"node", "taints", "", NULL, NULL},
    {"node", "rebooting", "false", "is not rebooting", "is rebooting"},
    {"node", "pods", "0", NULL, NULL},
    {"workload", "ready", "0", NULL, NULL},
    {"workload", "pending", "0", NULL, NULL},
};

// One field of one object, in both runs.
typedef struct {
    const char *values[RUNS];
    Parting since; // its time is AGREED while the values are equal
    size_t order;  // of the change that began the difference
} Pair;

typedef struct {
    GHashTable *pairs[COUNT_OF(story_fields)]; // by the object's name
    Pair earliest;                             // that has lasted
    size_t changes_seen;
    Duration delay;
} Comparison;

static void end_difference(Comparison *comparison, Pair *pair, Time now) {
    if (pair->since.time != AGREED && now - pair->since.time > comparison->delay &&
        pair->order < comparison->earliest.order)
        comparison->earliest = *pair;
    pair->since.time = AGREED;
}

static void set_value(Comparison *comparison, size_t index, const RecordedChange *change, int run,
                      const char *value) {
    const StoryField *field = &story_fields[index];
    Pair *pair = g_hash_table_lookup(comparison->pairs[index], change->name);
    if (pair == NULL) {
        pair = g_new(Pair, 1);
        *pair = (Pair){.values = {field->at_first, field->at_first}, .since.time = AGREED};
        g_hash_table_insert(comparison->pairs[index], (gpointer)change->name, pair);
    }
    pair->values[run] = value;
    if (g_str_equal(pair->values[0], pair->values[1])) {
        end_difference(comparison, pair, change->time);
    } else if (pair->since.time == AGREED || pair->since.time == change->time) {
        pair->since = (Parting){change->time,
                                field->kind,
                                change->name,
                                field->field,
                                {pair->values[0], pair->values[1]}};
        pair->order = comparison->changes_seen++;
    }
}

static void apply(Comparison *comparison, const RecordedChange *change, int run) {
    const bool removed =
        g_str_equal(change->field, "exists") && g_str_equal(change->value, "false");
    for (size_t i = 0; i < COUNT_OF(story_fields); i++) {
        const StoryField *field = &story_fields[i];
        if (comparison->pairs[i] != NULL && g_str_equal(field->kind, change->kind) &&
            (removed || g_str_equal(field->field, change->field)))
            set_value(comparison, i, change, run, removed ? field->at_first : change->value);
    }
}

static Time time_at(const RunRecord *record, guint index) {
    return index < record->changes->len ? g_array_index(record->changes, RecordedChange, index).time
                                        : FOREVER;
}

const Leeway history_leeway = {30 * SECOND, (const char *const[]){"node.pods", "vm.*", NULL}};

static bool is_ignored(Leeway leeway, const StoryField *field) {
    g_autofree char *name = g_strjoin(".", field->kind, field->field, NULL);
    for (const char *const *each = leeway.ignored; each != NULL && *each != NULL; each++)
        if (g_pattern_match_simple(*each, name))
            return true;
    return false;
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
    Comparison comparison = {.earliest.order = SIZE_MAX, .delay = leeway.delay};
    for (size_t i = 0; i < COUNT_OF(story_fields); i++)
        if (!is_ignored(leeway, &story_fields[i]))
            comparison.pairs[i] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint next[RUNS] = {0, 0};;) {
        const int run = time_at(second, next[1]) < time_at(first, next[0]) ? 1 : 0;
        if (time_at(runs[run], next[run]) > end)
            break;
        apply(&comparison, &g_array_index(runs[run]->changes, RecordedChange, next[run]++), run);
    }
    for (size_t i = 0; i < COUNT_OF(story_fields); i++) {
        if (comparison.pairs[i] == NULL)
            continue;
        GHashTableIter pairs;
        gpointer pair = NULL;
        g_hash_table_iter_init(&pairs, comparison.pairs[i]);
        while (g_hash_table_iter_next(&pairs, NULL, &pair))
            end_difference(&comparison, pair, end);
        g_hash_table_unref(comparison.pairs[i]);
    }
    *parting = comparison.earliest.since;
    return comparison.earliest.order != SIZE_MAX;
}

char *parting_describe(const Parting *parting, size_t run) {
    const char *value = parting->values[run];
    const StoryField *field = story_fields;
    while (!g_str_equal(field->kind, parting->kind) || !g_str_equal(field->field, parting->field))
        field++;
    if (field->if_true != NULL)
        return g_strjoin(" ", parting->kind, parting->name,
                         g_str_equal(value, "true") ? field->if_true : field->if_false, NULL);
    return g_strdup_printf("%s %s has %s: %s", parting->kind, parting->name, parting->field,
                           *value != '\0' ? value : "none");
}
