#include "config.h"

#include "reports/plot/timeline.h"

#include <string.h>

const ShownStateInfo shown_states[SHOWN_STATES] = {
#define STATE(id, track, words, colour) {TRACK_##track, words, colour},
#include "reports/plot/states.def"
#undef STATE
};

// The fields that decide what a lane shows: X(identifier, kind, field).
#define FACTS(X)                                                                                   \
    X(MACHINE, "machine", "exists")                                                                \
    X(SET, "machine", "set")                                                                       \
    X(PHASE, "machine", "phase")                                                                   \
    X(PRIORITY, "machine", "priority")                                                             \
    X(DELETION_STEP, "machine", "deletion-step")                                                   \
    X(MACHINE_PRESERVE, "machine", "preserve")                                                     \
    X(PRESERVED, "machine", "preserved")                                                           \
    X(VM, "vm", "exists")                                                                          \
    X(NODE, "node", "exists")                                                                      \
    X(PODS, "node", "pods")                                                                        \
    X(READY, "node", "ready")                                                                      \
    X(REBOOTING, "node", "rebooting")                                                              \
    X(UNSCHEDULABLE, "node", "unschedulable")                                                      \
    X(CORDONED_BY, "node", "cordoned-by")                                                          \
    X(TAINTS, "node", "taints")                                                                    \
    X(NODE_PRESERVE, "node", "preserve")                                                           \
    X(CONDITIONS, "node", "conditions")                                                            \
    X(IN_PLACE, "node", "in-place-update")                                                         \
    X(DRAIN_REQUESTED, "node", "drain-requested")                                                  \
    X(DRAIN_APPLIED, "node", "drain-applied")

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

// A lane while it is being made.
typedef struct {
    Lane *lane;
    const char *facts[FACT_COUNT]; // "" until they change
    Showing showing[TRACKS];
    bool had_machine;
} Subject;

typedef struct {
    Timeline *timeline;
    GHashTable *subjects;       // by name
    GHashTable *newest_sets;    // the last set of each pool to gain a machine, as a set of names
    GHashTable *summed[GAUGES]; // each object's latest RecordedChange, by its name
} Builder;

static bool is_field(const RecordedChange *change, FieldName name) {
    return name.kind != NULL && g_str_equal(change->field, name.field) &&
           g_str_equal(change->kind, name.kind);
}

// No rows follow a removal, so the object's other fields must be forgotten.
static bool removes(const RecordedChange *change, const char *kind) {
    return is_field(change, (FieldName){kind, "exists"}) && g_str_equal(change->value, "false");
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
    if (holds(subject, FACT_PRESERVED))
        return (Showing){SHOWS_PRESERVED, asked};
    return *asked != '\0' && !g_str_equal(asked, "false") ? (Showing){SHOWS_PRESERVE_ASKED, asked}
                                                          : nothing;
}

// For a deletion, an in-place update, a Failed machine's preservation or MCO's update.
static bool drain_is_due(const Subject *subject) {
    return (fact_is(subject, FACT_DELETION_STEP, "drain") &&
            fact_is(subject, FACT_PHASE, "Terminating")) ||
           fact_is(subject, FACT_IN_PLACE, "SelectedForUpdate") ||
           (holds(subject, FACT_PRESERVED) && fact_is(subject, FACT_PHASE, "Failed") &&
            strstr(subject->facts[FACT_CONDITIONS], "Preserved") == NULL) ||
           (fact_is(subject, FACT_DRAIN_REQUESTED, "drain") &&
            !fact_is(subject, FACT_DRAIN_APPLIED, "drain"));
}

// A drain that is due begins once the node is closed, and goes on if someone opens it again.
static bool is_draining(const Subject *subject) {
    return drain_is_due(subject) && holds(subject, FACT_NODE) &&
           (subject->showing[TRACK_DRAIN].state == SHOWS_DRAINING ||
            holds(subject, FACT_UNSCHEDULABLE) ||
            strstr(subject->facts[FACT_TAINTS], "preserved") != NULL);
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
    const ShownState standing = showing[subject->had_machine ? TRACK_MACHINE : TRACK_NODE].state;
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
    if (standing != SHOWS_NOTHING)
        add_to_count(timeline->census[standing], time, amount);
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
        [TRACK_MARK] = showing_if(fact_is(subject, FACT_PRIORITY, "1"), SHOWS_MARKED, ""),
        [TRACK_PRESERVE] = preserve_showing(subject),
        [TRACK_NODE] = node_showing(subject),
        [TRACK_CORDON] = showing_if(holds(subject, FACT_UNSCHEDULABLE), SHOWS_CORDONED,
                                    subject->facts[FACT_CORDONED_BY]),
        [TRACK_TAINT] = showing_if(!fact_is(subject, FACT_TAINTS, ""), SHOWS_TAINTED,
                                   subject->facts[FACT_TAINTS]),
        [TRACK_DRAIN] = showing_if(is_draining(subject), SHOWS_DRAINING, ""),
    };
    count_subject(builder->timeline, subject, time, -1);
    subject->had_machine |= next[TRACK_MACHINE].state != SHOWS_NOTHING;
    for (Track track = 0; track < TRACKS; track++)
        show(subject, track, next[track], time, builder->timeline->record->duration);
    count_subject(builder->timeline, subject, time, +1);
}

static Subject *subject_named(Builder *builder, const char *name) {
    Subject *subject = g_hash_table_lookup(builder->subjects, name);
    if (subject != NULL)
        return subject;
    subject = g_new0(Subject, 1);
    subject->lane = g_new(Lane, 1);
    subject->lane->name = name;
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        subject->facts[fact] = "";
    for (Track track = 0; track < TRACKS; track++) {
        subject->showing[track] = nothing;
        subject->lane->spans[track] = g_array_new(FALSE, FALSE, sizeof(Span));
    }
    g_hash_table_insert(builder->subjects, (gpointer)name, subject);
    g_ptr_array_add(builder->timeline->lanes, subject->lane);
    return subject;
}

static void learn_fact(Builder *builder, const RecordedChange *change, Fact fact) {
    Subject *subject = subject_named(builder, change->name);
    subject->facts[fact] = change->value;
    for (Fact other = 0; other < FACT_COUNT; other++)
        if (removes(change, fact_fields[other].kind))
            subject->facts[other] = "";
    show_subject(builder, subject, change->time);
}

static int64_t number_in(const RecordedChange *change) {
    return change != NULL ? g_ascii_strtoll(change->value, NULL, 10) : 0;
}

static void apply_change(Builder *builder, const RecordedChange *change) {
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (is_field(change, fact_fields[fact]))
            learn_fact(builder, change, fact);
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

// By pool, then by number.
static int compare_lanes(gconstpointer a, gconstpointer b) {
    const char *left = (*(Lane *const *)a)->name, *right = (*(Lane *const *)b)->name;
    return strverscmp(left, right);
}

static void free_lane(gpointer lane) {
    for (Track track = 0; track < TRACKS; track++)
        g_array_unref(((Lane *)lane)->spans[track]);
    g_free(lane);
}

Timeline *timeline_new(const RunRecord *record) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.record = record,
                           .lanes = g_ptr_array_new_with_free_func(free_lane),
                           .marks = marks_new(record)};
    Builder builder = {.timeline = timeline,
                       .subjects = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                       .newest_sets = find_newest_sets(record->changes)};
    for (ShownState state = 0; state < SHOWN_STATES; state++)
        timeline->census[state] = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (Gauge gauge = 0; gauge < GAUGES; gauge++) {
        timeline->gauges[gauge] = g_array_new(FALSE, FALSE, sizeof(Sample));
        builder.summed[gauge] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    for (guint i = 0; i < record->changes->len; i++)
        apply_change(&builder, &g_array_index(record->changes, RecordedChange, i));
    g_ptr_array_sort(timeline->lanes, compare_lanes);
    for (Gauge gauge = 0; gauge < GAUGES; gauge++)
        g_hash_table_unref(builder.summed[gauge]);
    g_hash_table_unref(builder.subjects);
    g_hash_table_unref(builder.newest_sets);
    return timeline;
}

void timeline_free(Timeline *timeline) {
    for (ShownState state = 0; state < SHOWN_STATES; state++)
        g_array_unref(timeline->census[state]);
    for (Gauge gauge = 0; gauge < GAUGES; gauge++)
        g_array_unref(timeline->gauges[gauge]);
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

GPtrArray *timeline_lanes_named(const Timeline *timeline, const char *const *names) {
    GPtrArray *lanes = g_ptr_array_new();
    for (guint i = 0; names != NULL && i < timeline->lanes->len; i++) {
        Lane *lane = timeline->lanes->pdata[i];
        const char *const *name = names;
        while (*name != NULL && !g_pattern_match_simple(*name, lane->name))
            name++;
        if (*name != NULL)
            g_ptr_array_add(lanes, lane);
    }
    return lanes;
}

void timeline_pick_lane(const Timeline *timeline, const char *name, GPtrArray *lanes) {
    for (guint i = 0; i < timeline->lanes->len; i++) {
        Lane *lane = timeline->lanes->pdata[i];
        if (g_str_equal(lane->name, name) && !g_ptr_array_find(lanes, lane, NULL))
            g_ptr_array_add(lanes, lane);
    }
}
