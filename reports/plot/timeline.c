#include "reports/plot/timeline.h"

#include <string.h>

const ShownStateInfo shown_states[SHOWN_STATES] = {
#define STATE(id, track, words, colour) {TRACK_##track, words, colour},
#include "reports/plot/states.def"
#undef STATE
};

const char *const track_names[TRACKS] = {"machine", "priority", "preserve", "node",
                                         "cordon",  "taints",   "drain"};

// The fields whose values a lane shows: X(identifier, kind, field). The rest goes by their Senses.
#define FACTS(X)                                                                                   \
    X(MACHINE, "machine", "exists")                                                                \
    X(SET, "machine", "set")                                                                       \
    X(PHASE, "machine", "phase")                                                                   \
    X(MACHINE_PRESERVE, "machine", "preserve")                                                     \
    X(VM, "vm", "exists")                                                                          \
    X(NODE, "node", "exists")                                                                      \
    X(PODS, "node", "pods")                                                                        \
    X(READY, "node", "ready")                                                                      \
    X(REBOOTING, "node", "rebooting")                                                              \
    X(UNSCHEDULABLE, "node", "unschedulable")                                                      \
    X(CORDONED_BY, "node", "cordoned-by")                                                          \
    X(TAINTS, "node", "taints")                                                                    \
    X(NODE_PRESERVE, "node", "preserve")

typedef enum {
#define X(id, kind, field) FACT_##id,
    FACTS(X)
#undef X
        FACT_COUNT
} Fact;

typedef struct {
    const char *kind, *field;
} FieldName;

static const FieldName fact_fields[FACT_COUNT] = {
#define X(id, kind, field) {kind, field},
    FACTS(X)
#undef X
};

// The gauges that sum a field.
static const FieldName gauge_fields[GAUGES] = {
    [GAUGE_WANTED] = {"pool", "replicas"},
    [GAUGE_PODS_READY] = {"workload", "ready"},
    [GAUGE_PODS_PENDING] = {"workload", "pending"},
};

typedef struct {
    ShownState state;
    const char *detail;
} Showing;

static const Showing nothing = {SHOWS_NOTHING, ""};

typedef struct {
    const RecordedChange *change; // the latest of its field
    Senses senses;
} Sensed;

// A lane while it is being made.
typedef struct {
    Lane *lane;
    const char *facts[FACT_COUNT]; // "" until they change
    GArray *sensed;                // of Sensed
    Senses senses;                 // of all those
    Showing showing[TRACKS];
} Subject;

typedef struct {
    Timeline *timeline;
    const char *pool;
    GHashTable *places;         // by name
    GHashTable *subjects;       // by their lanes' names
    GHashTable *newest_sets;    // the last set of each pool to gain a machine, as a set of names
    GHashTable *summed[GAUGES]; // each object's latest RecordedChange, by its name
} Builder;

static bool is_field(const RecordedChange *change, FieldName name) {
    return name.kind != NULL && g_str_equal(change->field, name.field) &&
           g_str_equal(change->kind, name.kind);
}

static bool removes(const RecordedChange *change, const char *kind) {
    return kind != NULL && change_is_removal(change) && g_str_equal(change->kind, kind);
}

static bool means(const Subject *subject, Sense sense) {
    return (subject->senses & sense) != 0;
}

static bool fact_is(const Subject *subject, Fact fact, const char *value) {
    return g_str_equal(subject->facts[fact], value);
}

static bool holds(const Subject *subject, Fact fact) {
    return fact_is(subject, fact, "true");
}

static ShownState machine_state(const Builder *builder, const Subject *subject) {
    if (!holds(subject, FACT_MACHINE))
        return holds(subject, FACT_VM) ? SHOWS_ORPHANED : SHOWS_NOTHING;
    if (fact_is(subject, FACT_PHASE, "Running") && !fact_is(subject, FACT_SET, "") &&
        !g_hash_table_contains(builder->newest_sets, subject->facts[FACT_SET]))
        return SHOWS_OLD_RUNNING;
    for (ShownState state = 0; shown_states[state].track == TRACK_MACHINE; state++)
        if (fact_is(subject, FACT_PHASE, shown_states[state].words))
            return state;
    return SHOWS_CREATING;
}

static Showing node_showing(const Subject *subject) {
    if (!holds(subject, FACT_NODE))
        return nothing;
    const char *pods = fact_is(subject, FACT_PODS, "0") ? "" : subject->facts[FACT_PODS];
    if (holds(subject, FACT_REBOOTING))
        return (Showing){SHOWS_REBOOTING, pods};
    if (!holds(subject, FACT_READY))
        return (Showing){SHOWS_NOT_READY, pods};
    return (Showing){*pods == '\0' ? SHOWS_EMPTY : SHOWS_BUSY, pods};
}

static Showing preserve_showing(const Subject *subject) {
    const char *asked =
        subject->facts[fact_is(subject, FACT_NODE_PRESERVE, "") ? FACT_MACHINE_PRESERVE
                                                                : FACT_NODE_PRESERVE];
    if (means(subject, SENSE_PRESERVED))
        return (Showing){SHOWS_PRESERVED, asked};
    return *asked != '\0' && !g_str_equal(asked, "false") ? (Showing){SHOWS_PRESERVE_ASKED, asked}
                                                          : nothing;
}

// MCO says when it is done. MCM moves on, but for the drain of a Failed machine that it preserves.
static bool drain_is_due(const Subject *subject) {
    if (!holds(subject, FACT_MACHINE))
        return means(subject, SENSE_DRAIN_DUE) && !means(subject, SENSE_DRAINED);
    return means(subject, SENSE_DRAIN_DUE) ||
           (means(subject, SENSE_PRESERVED) && means(subject, SENSE_FAILED) &&
            !means(subject, SENSE_DRAINED));
}

// A drain that is due begins once the node is closed, and goes on if someone opens it again.
static bool is_draining(const Subject *subject) {
    return drain_is_due(subject) && holds(subject, FACT_NODE) &&
           (subject->showing[TRACK_DRAIN].state == SHOWS_DRAINING || means(subject, SENSE_CLOSED));
}

static Showing showing_if(bool condition, ShownState state, const char *detail) {
    return condition ? (Showing){state, detail} : nothing;
}

static void add_to_count(GArray *samples, Time time, int64_t amount) {
    Sample *last = samples->len > 0 ? &g_array_index(samples, Sample, samples->len - 1) : NULL;
    if (last != NULL && last->time == time) {
        last->value += amount;
    } else if (amount != 0) {
        const Sample next = {time, (last != NULL ? last->value : 0) + amount};
        g_array_append_val(samples, next);
    }
}

static void count_subject(Timeline *timeline, const Subject *subject, Time time, int amount) {
    const Showing *showing = subject->showing;
    const ShownState standing =
        showing[subject->lane->had_machine ? TRACK_MACHINE : TRACK_NODE].state;
    const bool counted[GAUGES] = {
        [GAUGE_EXISTING] = standing != SHOWS_NOTHING && standing != SHOWS_ORPHANED,
        [GAUGE_RUNNING] = standing == SHOWS_RUNNING || standing == SHOWS_OLD_RUNNING ||
                          standing == SHOWS_BUSY || standing == SHOWS_EMPTY,
        [GAUGE_CORDONED] = showing[TRACK_CORDON].state == SHOWS_CORDONED,
        [GAUGE_DRAINING] = showing[TRACK_DRAIN].state == SHOWS_DRAINING,
        [GAUGE_PRESERVED] = showing[TRACK_PRESERVE].state == SHOWS_PRESERVED,
    };
    for (Gauge gauge = 0; gauge < GAUGES; gauge++)
        if (counted[gauge])
            add_to_count(timeline->gauges[gauge], time, amount);
}

// A span is open until the run's end, unless a later call ends it.
static void show(Subject *subject, Track track, Showing next, Time time, Time end) {
    Showing *now = &subject->showing[track];
    GArray *spans = subject->lane->spans[track];
    if (now->state == next.state && g_str_equal(now->detail, next.detail))
        return;
    if (now->state != SHOWS_NOTHING) {
        Span *last = &g_array_index(spans, Span, spans->len - 1);
        last->to = time;
        if (last->from == time)
            g_array_set_size(spans, spans->len - 1);
    }
    if (next.state != SHOWS_NOTHING)
        g_array_append_vals(spans, &(Span){time, end, next.state, next.detail}, 1);
    *now = next;
}

static void show_subject(const Builder *builder, Subject *subject, Time time) {
    const Showing next[TRACKS] = {
        [TRACK_MACHINE] = {machine_state(builder, subject), ""},
        [TRACK_MARK] = showing_if(means(subject, SENSE_MARKED), SHOWS_MARKED, ""),
        [TRACK_PRESERVE] = preserve_showing(subject),
        [TRACK_NODE] = node_showing(subject),
        [TRACK_CORDON] = showing_if(holds(subject, FACT_UNSCHEDULABLE), SHOWS_CORDONED,
                                    subject->facts[FACT_CORDONED_BY]),
        [TRACK_TAINT] = showing_if(!fact_is(subject, FACT_TAINTS, ""), SHOWS_TAINTED,
                                   subject->facts[FACT_TAINTS]),
        [TRACK_DRAIN] = showing_if(is_draining(subject), SHOWS_DRAINING, ""),
    };
    count_subject(builder->timeline, subject, time, -1);
    subject->lane->had_machine |= next[TRACK_MACHINE].state != SHOWS_NOTHING;
    for (Track track = 0; track < TRACKS; track++)
        show(subject, track, next[track], time, builder->timeline->end);
    count_subject(builder->timeline, subject, time, +1);
}

static bool is_chosen_pool(const Builder *builder, const char *name) {
    if (builder->pool == NULL)
        return true;
    g_autofree char *pattern = g_strconcat("*-", builder->pool, "-*", NULL);
    g_autofree char *framed = g_strconcat("-", name, "-", NULL);
    return g_pattern_match_simple(pattern, framed);
}

static Subject *subject_new(Builder *builder, const RecordedPlace *place) {
    Subject *subject = g_new0(Subject, 1);
    subject->lane = g_new(Lane, 1);
    *subject->lane = (Lane){.name = place->machine, .pool = place->pool, .zone = place->zone};
    subject->sensed = g_array_new(FALSE, FALSE, sizeof(Sensed));
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        subject->facts[fact] = "";
    for (Track track = 0; track < TRACKS; track++) {
        subject->showing[track] = nothing;
        subject->lane->spans[track] = g_array_new(FALSE, FALSE, sizeof(Span));
    }
    g_hash_table_insert(builder->subjects, (gpointer)place->machine, subject);
    g_hash_table_insert(builder->timeline->by_name, (gpointer)place->machine, subject->lane);
    g_ptr_array_add(builder->timeline->lanes, subject->lane);
    return subject;
}

static void subject_free(gpointer subject) {
    g_array_unref(((Subject *)subject)->sensed);
    g_free(subject);
}

// NULL for an object of another pool.
static Subject *subject_named(Builder *builder, const char *name) {
    const RecordedPlace *known = g_hash_table_lookup(builder->places, name);
    const RecordedPlace place = known != NULL ? *known : (RecordedPlace){"", name, name, "", ""};
    Subject *subject = g_hash_table_lookup(builder->subjects, place.machine);
    if (subject == NULL && is_chosen_pool(builder, place.pool))
        subject = subject_new(builder, &place);
    if (subject != NULL && name != place.machine)
        g_hash_table_insert(builder->timeline->by_name, (gpointer)name, subject->lane);
    return subject;
}

static void learn_senses(Subject *subject, const RecordedChange *change) {
    const Sensed next = {change, change_senses(change) &
                                     (Senses) ~(SENSE_NOTICED | SENSE_ROUTINE | SENSE_DERIVED)};
    subject->senses = next.senses;
    for (guint i = subject->sensed->len; i-- > 0;) {
        const Sensed old = g_array_index(subject->sensed, Sensed, i);
        if (removes(change, old.change->kind) ||
            is_field(change, (FieldName){old.change->kind, old.change->field}))
            g_array_remove_index_fast(subject->sensed, i);
        else
            subject->senses |= old.senses;
    }
    if (next.senses != 0)
        g_array_append_val(subject->sensed, next);
}

static void learn(Builder *builder, const RecordedChange *change) {
    Subject *subject = subject_named(builder, change->name);
    if (subject == NULL)
        return;
    const bool removal = change_is_removal(change);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (removal ? removes(change, fact_fields[fact].kind) : is_field(change, fact_fields[fact]))
            subject->facts[fact] = removal ? "" : change->value;
    learn_senses(subject, change);
    show_subject(builder, subject, change->time);
}

static int64_t number_in(const RecordedChange *change) {
    return change != NULL ? g_ascii_strtoll(change->value, NULL, 10) : 0;
}

static void apply_change(Builder *builder, const RecordedChange *change) {
    if (g_str_equal(change->kind, "machine") || g_str_equal(change->kind, "node") ||
        g_str_equal(change->kind, "vm")) {
        learn(builder, change);
        return;
    }
    if (g_str_equal(change->kind, "pool") && !is_chosen_pool(builder, change->name))
        return;
    for (Gauge gauge = 0; gauge < GAUGES; gauge++) {
        // A removal's value, `false`, reads as 0.
        if (!is_field(change, gauge_fields[gauge]) && !removes(change, gauge_fields[gauge].kind))
            continue;
        const RecordedChange *before = g_hash_table_lookup(builder->summed[gauge], change->name);
        add_to_count(builder->timeline->gauges[gauge], change->time,
                     number_in(change) - number_in(before));
        g_hash_table_insert(builder->summed[gauge], (gpointer)change->name, (gpointer)change);
    }
}

static GHashTable *find_newest_sets(const GArray *changes) {
    GHashTable *sets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) pools = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = changes->len; i-- > 0;) {
        const RecordedChange *change = &g_array_index(changes, RecordedChange, i);
        const char *dash = strrchr(change->value, '-');
        if (dash != NULL && is_field(change, fact_fields[FACT_SET]) &&
            g_hash_table_add(pools, g_strndup(change->value, (gsize)(dash - change->value))))
            g_hash_table_add(sets, (gpointer)change->value);
    }
    return sets;
}

static void free_lane(gpointer lane) {
    for (Track track = 0; track < TRACKS; track++)
        g_array_unref(((Lane *)lane)->spans[track]);
    g_free(lane);
}

Timeline *timeline_new(const RunRecord *record, const char *pool) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.record = record,
                           .end = run_record_end(record),
                           .lanes = g_ptr_array_new_with_free_func(free_lane),
                           .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                           .marks = marks_new(record)};
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) subjects =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, subject_free);
    g_autoptr(GHashTable) newest_sets = find_newest_sets(record->changes);
    Builder builder = {timeline, pool, places, subjects, newest_sets, {NULL}};
    for (guint i = 0; i < record->places->len; i++) {
        RecordedPlace *place = &g_array_index(record->places, RecordedPlace, i);
        g_hash_table_insert(places, (gpointer)place->name, place);
    }
    for (Gauge gauge = 0; gauge < GAUGES; gauge++) {
        timeline->gauges[gauge] = g_array_new(FALSE, FALSE, sizeof(Sample));
        builder.summed[gauge] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    for (guint i = 0; i < record->changes->len; i++)
        apply_change(&builder, &g_array_index(record->changes, RecordedChange, i));
    for (Gauge gauge = 0; gauge < GAUGES; gauge++)
        g_hash_table_unref(builder.summed[gauge]);
    return timeline;
}

void timeline_free(Timeline *timeline) {
    for (Gauge gauge = 0; gauge < GAUGES; gauge++)
        g_array_unref(timeline->gauges[gauge]);
    g_hash_table_unref(timeline->by_name);
    g_ptr_array_unref(timeline->lanes);
    g_array_unref(timeline->marks);
    g_free(timeline);
}

Time timeline_last_activity(const Timeline *timeline) {
    const GArray *changes = timeline->record->changes;
    Time last =
        changes->len > 0 ? g_array_index(changes, RecordedChange, changes->len - 1).time : 0;
    for (guint i = 0; i < timeline->marks->len; i++) {
        const Mark *mark = &g_array_index(timeline->marks, Mark, i);
        last = MAX(last, mark->time + mark->lasts);
    }
    return last;
}
