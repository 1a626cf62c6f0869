#include "cluster/observe/timing.h"

typedef enum {
    SPAN_VM_CREATE,
    SPAN_NODE_JOIN,
    SPAN_VM_DELETE,
    SPAN_CRITICAL_COMPONENTS,
    SPAN_REBOOT,
    SPAN_IN_PLACE,
    SPAN_STARTUP, // from here on, each workload has its own
    SPAN_SHUTDOWN,
    SPAN_COUNT
} Span;

static const char *const span_keys[SPAN_COUNT] = {
    "vmCreateTime", "nodeJoinTime",      "vmDeleteTime", "criticalComponentsTime",
    "rebootTime",   "inPlaceUpdateTime", "startupTime",  "shutdownTime"};

struct Stopwatch {
    const ClusterSpec *spec;
    Arena arena;
    Table starts[SPAN_COUNT];  // of Time, by object
    Table lengths[SPAN_COUNT]; // of GArray *, by workload or under 0
};

Stopwatch *stopwatch_new(const ClusterSpec *spec) {
    Stopwatch *watch = g_new0(Stopwatch, 1);
    watch->spec = spec;
    for (Span span = 0; span < SPAN_COUNT; span++) {
        watch->starts[span] = TABLE_OF(Time);
        watch->lengths[span] = TABLE_OF(GArray *);
    }
    return watch;
}

void stopwatch_free(Stopwatch *watch) {
    GArray *const *lengths;
    for (Span span = 0; span < SPAN_COUNT; span++)
        FOR_EACH_ENTRY (name, lengths, &watch->lengths[span])
            g_array_unref(*lengths);
    arena_destroy(&watch->arena);
    g_free(watch);
}

static void begin(Stopwatch *watch, Span span, Name name, Time now) {
    *(Time *)table_ensure(&watch->starts[span], &watch->arena, name) = now;
}

static void forget(Stopwatch *watch, Span span, Name name) {
    if (table_has(&watch->starts[span], name))
        table_remove(&watch->starts[span], &watch->arena, name);
}

static void end(Stopwatch *watch, Span span, Name name, Time now) {
    const Time *start = table_find(&watch->starts[span], name);
    if (start == NULL)
        return;
    GArray **lengths = table_ensure(&watch->lengths[span], &watch->arena,
                                    (Name){span >= SPAN_STARTUP ? name.owner : 0, 0});
    *lengths = *lengths != NULL ? *lengths : g_array_new(FALSE, FALSE, sizeof(Duration));
    g_array_append_vals(*lengths, &(Duration){now - *start}, 1);
    forget(watch, span, name);
}

static void follow(Stopwatch *watch, Span span, Name name, bool was, bool is, Time now) {
    if (is != was)
        (is ? begin : end)(watch, span, name, now);
}

static void take_node(Stopwatch *watch, const Node *before, const Node *after, Time now) {
    Name name = after->meta.name;
    if (before == NULL) {
        end(watch, SPAN_NODE_JOIN, name, now);
        begin(watch, SPAN_CRITICAL_COMPONENTS, name, now);
    }
    if (!node_has_taint(after, TAINT_CRITICAL_COMPONENTS))
        end(watch, SPAN_CRITICAL_COMPONENTS, name, now);
    if (before == NULL)
        return;
    follow(watch, SPAN_REBOOT, name, before->status.rebooting, after->status.rebooting, now);
    follow(watch, SPAN_IN_PLACE, name, before->status.conditions.in_place == IN_PLACE_READY,
           after->status.conditions.in_place == IN_PLACE_READY, now);
}

// Only a pod that was serving shows how long a shutdown takes, and only if nobody cuts that short.
static void take_pod(Stopwatch *watch, const Change *change, Time now) {
    const Pod *before = as_pod(change->before), *after = as_pod(change->after);
    if (after == NULL) {
        if (change->actor <= ACTOR_WORLD)
            end(watch, SPAN_SHUTDOWN, change->name, now);
        forget(watch, SPAN_SHUTDOWN, change->name);
        forget(watch, SPAN_STARTUP, change->name);
    } else if (after->status.ready) {
        end(watch, SPAN_STARTUP, change->name, now);
    } else if (pod_is_bound(after) && (before == NULL || !pod_is_bound(before))) {
        begin(watch, SPAN_STARTUP, change->name, now);
    } else if (before != NULL && before->status.ready && after->meta.deleted != NO_STAMP) {
        begin(watch, SPAN_SHUTDOWN, change->name, now);
    }
}

void stopwatch_take(Stopwatch *watch, const Change *change, Time now) {
    Name name = change->name;
    if (change->kind == KIND_POD) {
        take_pod(watch, change, now);
    } else if (change->kind == KIND_NODE && change->after != NULL) {
        take_node(watch, as_node(change->before), as_node(change->after), now);
    } else if (change->kind == KIND_MACHINE && change->before == NULL) {
        begin(watch, SPAN_VM_CREATE, name, now);
    } else if (change->kind == KIND_MACHINE && change->after != NULL) {
        const Machine *machine = as_machine(change->after);
        if (machine->status.phase == PHASE_CRASH_LOOP)
            forget(watch, SPAN_VM_CREATE, name);
        if (machine->status.phase == PHASE_RUNNING) // its node came before its VM was known
            forget(watch, SPAN_NODE_JOIN, name);
    } else if (change->kind == KIND_VM && change->before == NULL) {
        end(watch, SPAN_VM_CREATE, name, now);
        begin(watch, SPAN_NODE_JOIN, name, now);
    } else if (change->kind == KIND_VM) {
        follow(watch, SPAN_VM_DELETE, name, change->after == NULL, change->after != NULL, now);
    }
}

static int compare_durations(gconstpointer left, gconstpointer right) {
    Duration a = *(const Duration *)left, b = *(const Duration *)right;
    return (a > b) - (a < b);
}

// UNSET of none.
static Duration median(GArray *lengths) {
    if (lengths == NULL || lengths->len == 0)
        return UNSET;
    g_array_sort(lengths, compare_durations);
    return g_array_index(lengths, Duration, lengths->len / 2);
}

static Duration median_of(const Stopwatch *watch, Span span, uint32_t workload) {
    GArray *const *lengths = table_find(&watch->lengths[span], (Name){workload, 0});
    return median(lengths != NULL ? *lengths : NULL);
}

// Rounded up: what takes a whole 20 s just misses a poll at 20 s.
static void write_median(const Stopwatch *watch, Span span, uint32_t workload, Doc *map) {
    enum { GRAIN = 100 };
    Duration length = median_of(watch, span, workload);
    if (length != UNSET)
        with_duration(map, span_keys[span], length > 0 ? length / GRAIN * GRAIN + GRAIN : 0);
}

void stopwatch_write(Stopwatch *watch, const Excerpt *excerpt, Doc *scenario) {
    g_autoptr(GArray) latencies = g_array_new(FALSE, FALSE, sizeof(Duration));
    for (guint i = excerpt->first; i < excerpt->end; i++) {
        const Entry *entry = entry_at(excerpt->capture, i);
        if (entry->timing == TIMED_BY_AUDIT && entry->author > ACTOR_WORLD)
            g_array_append_vals(latencies, &(Duration){entry->latency}, 1);
    }
    Doc *world = ensure_map(scenario, "world"), *workloads = doc_get(scenario, "workloads");
    // A watch event is on its way before the answer is.
    if (latencies->len > 0)
        with_duration(world, "apiLatency",
                      GREATER(median(latencies), watch->spec->world.watch_latency + 1));
    for (Span span = 0; span < SPAN_STARTUP; span++)
        if (span != SPAN_CRITICAL_COMPONENTS || !is_text_at(scenario, "defaults", "binary"))
            write_median(watch, span, 0, world);
    for (guint i = 0, index = 0; i < doc_length(workloads); i++) {
        for (Span span = SPAN_STARTUP; span < SPAN_COUNT; span++)
            write_median(watch, span, index, workloads->items[i]);
        index += (guint)count_at(workloads->items[i], "copies", 1, NULL);
    }
    if (world->count == 0)
        doc_remove(scenario, "world");
}

GArray *stopwatch_never_joined(Stopwatch *watch, Time end_time) {
    GArray *times = g_array_new(FALSE, FALSE, sizeof(Time));
    Duration usual = median_of(watch, SPAN_NODE_JOIN, 0),
             making = median_of(watch, SPAN_VM_CREATE, 0);
    const Time *start;
    FOR_EACH_ENTRY (name, start, &watch->starts[SPAN_NODE_JOIN])
        if (end_time - *start > (usual != UNSET ? 2 * usual : watch->spec->world.node_join_time))
            g_array_append_vals(times, &(Time){*start - GREATER(making, 0)}, 1);
    return times;
}
