#include "runner/recorder.h"

#include "model/objects/words.h"

const char *recorder_name(Recorder *recorder, Kind kind, Name name) {
    if (kind >= KIND_COUNT)
        return "";
    const ClusterSpec *spec = &recorder->c->spec;
    if (name.owner == NAME_ANY || name.number == NAME_ANY || kind == KIND_POD)
        return run_record_intern(recorder->record, name_text(spec, kind, name).text);
    const char **text = table_ensure(&recorder->names[kind], &recorder->api->sim->arena, name);
    if (*text == NULL)
        *text = run_record_intern(recorder->record, name_text(spec, kind, name).text);
    return *text;
}

static const char *format_value(Recorder *recorder, const Field *field, Value value) {
    value_append(g_string_truncate(recorder->scratch, 0), &recorder->c->spec, field, value);
    return run_record_intern(recorder->record, recorder->scratch->str);
}

// The first three cases exist only for speed.
static const char *value_text(Recorder *recorder, const Field *field, Value value) {
    if (field->type == VALUE_BOOLEAN)
        return value.number != 0 ? "true" : "false";
    if (field->type == VALUE_WORD)
        return field->words[value.number];
    if (field->type == VALUE_COUNT && (uint64_t)value.number < COUNT_OF(recorder->small_counts)) {
        const char **text = &recorder->small_counts[value.number];
        return *text != NULL ? *text : (*text = format_value(recorder, field, value));
    }
    return format_value(recorder, field, value);
}

// What the rows of one change share.
typedef struct {
    Kind kind;
    Name name;
    Actor actor;
    EventId event;
} Source;

static RecordedChange row_of(Recorder *recorder, const Source *source, const Field *field,
                             Value value) {
    return (RecordedChange){recorder->api->sim->now,
                            kind_info[source->kind].name,
                            recorder_name(recorder, source->kind, source->name),
                            field->name,
                            value_text(recorder, field, value),
                            actor_info[source->actor].name,
                            source->event};
}

static void add_row(Recorder *recorder, const Source *source, const Field *field, Value value) {
    RecordedChange row = row_of(recorder, source, field, value);
    g_array_append_val(recorder->record->changes, row);
    if (recorder->record->changes->len > MAX_RECORDED_ROWS)
        sim_stop(recorder->api->sim, SIM_TOO_MANY_OBJECTS);
}

// A count of pods moves many times in one instant, and gets one row for all of them.
typedef struct {
    Time time;
    guint row; // its index plus one
    int64_t before, latest;
} CountRow;

static void add_count(Recorder *recorder, const Source *source, Name key, const Field *field,
                      Value value) {
    Sim *sim = recorder->api->sim;
    GArray *rows = recorder->record->changes;
    CountRow *count = table_ensure(&recorder->counts[source->kind], &sim->arena, key);
    if (count->latest == value.number)
        return;
    if (count->row == 0 || count->time != sim->now) {
        add_row(recorder, source, field, value);
        *count = (CountRow){sim->now, rows->len, count->latest, value.number};
        return;
    }
    RecordedChange *row = &g_array_index(rows, RecordedChange, count->row - 1);
    *row = row_of(recorder, source, field, value);
    count->latest = value.number;
    if (count->latest == count->before)
        row->value = NULL; // recorder_finish drops it
}

static void add_place(Recorder *recorder, const Object *object) {
    const ClusterSpec *spec = &recorder->c->spec;
    const char *name = recorder_name(recorder, object->kind, object->name);
    const bool has_machine = store_find(&recorder->api->truth, KIND_MACHINE, object->name) != NULL;
    const char *machine = recorder_name(recorder, KIND_MACHINE, object->name);
    if (object->kind != KIND_MACHINE && has_machine && name == machine)
        return;
    const NodeShape *shape = object->kind == KIND_NODE ? as_node(object)->shape
                             : object->name.owner < spec->pool_count
                                 ? &spec->pools[object->name.owner].node
                                 : NULL;
    const bool in_pool = shape != NULL && shape->pool < spec->pool_count;
    const RecordedPlace place = {
        kind_info[object->kind].name, name, machine,
        run_record_intern(recorder->record, in_pool ? spec->pools[shape->pool].name : NULL),
        run_record_intern(recorder->record, shape != NULL ? spec->zones[shape->zone] : NULL)};
    g_array_append_val(recorder->record->places, place);
}

static void add_rows(Recorder *recorder, const Source *source, const Object *before,
                     const Object *after) {
    const Store *truth = &recorder->api->truth;
    Fields fields = fields_of(source->kind);
    if (before == NULL && after != NULL && source->kind != KIND_TOKEN &&
        kinds_share_names(source->kind, KIND_NODE))
        add_place(recorder, after);
    for (size_t i = 0; i < (after != NULL ? fields.count : 1); i++) {
        const Field *field = &fields.items[i];
        if (!field->stored)
            continue;
        Value value = field_read(field, truth, after);
        if (field->counted != 0)
            add_count(recorder, source, source->name, field, value);
        else if (source->kind == KIND_WORKLOAD)
            add_count(recorder, source, (Name){source->name.owner, (uint32_t)i}, field, value);
        else if (!value_equal(field, value, field_read(field, truth, before)))
            add_row(recorder, source, field, value);
    }
}

static void count_pods(Recorder *recorder, Source source, const Object *pod) {
    const Store *truth = &recorder->api->truth;
    const Object *node = pod != NULL ? store_related(truth, pod, KIND_NODE) : NULL;
    if (node == NULL)
        return;
    source.kind = KIND_NODE;
    source.name = node->name;
    add_count(recorder, &source, node->name, recorder->node_pods,
              field_read(recorder->node_pods, truth, node));
}

// Rows are dropped only between instants, since within one the counts point to them.
static void trim_excerpt(Recorder *recorder) {
    GArray *rows = recorder->record->changes;
    if (rows->len > 2 * EXCERPT_ROWS &&
        g_array_index(rows, RecordedChange, rows->len - 1).time < recorder->api->sim->now)
        g_array_remove_range(rows, 0, rows->len - EXCERPT_ROWS);
}

static void changed(Observer *observer, const Change *change) {
    Recorder *recorder = CONTAINER_OF(observer, Recorder, observer);
    if (recorder->excerpt_before != 0) {
        if (recorder->api->sim->now >= recorder->excerpt_before)
            return;
        trim_excerpt(recorder);
    }
    Source source = {change->kind, change->name, change->actor, tracer_event_of(recorder, change)};
    if (change->kind != KIND_POD) {
        add_rows(recorder, &source, change->before, change->after);
    } else if (change->before == NULL || change->after == NULL ||
               !name_equal(as_pod(change->before)->spec.node, as_pod(change->after)->spec.node)) {
        count_pods(recorder, source, change->before);
        count_pods(recorder, source, change->after);
    }
}

void recorder_start(Recorder *recorder, Api *api) {
    bool traces = recorder->record->kept == KEEP_TRACE;
    recorder->api = api;
    recorder->open_calls = TABLE_OF(EventId);
    recorder->node_pods = field_find(KIND_NODE, "pods");
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        recorder->names[kind] = TABLE_OF(const char *);
        recorder->counts[kind] = TABLE_OF(CountRow);
    }
    if (recorder->record->kept == KEEP_VERDICTS)
        return;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const Object *object = NULL;
        if (kind != KIND_POD)
            FOR_EACH_ENTRY (name, object, &api->truth.objects[kind])
                add_rows(recorder, &(Source){kind, name, ACTOR_WORLD, NO_EVENT}, NULL, object);
    }
    recorder->observer =
        (Observer){ALL_KINDS, changed, traces ? tracer_requested : NULL, tracer_noted, NULL};
    api_observe(api, &recorder->observer);
}

void recorder_finish(Recorder *recorder) {
    RunRecord *record = recorder->record;
    GArray *rows = record->changes;
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, RecordedChange, i).value != NULL)
            g_array_index(rows, RecordedChange, kept++) = g_array_index(rows, RecordedChange, i);
    g_array_set_size(rows, kept);
    record->overtime = MAX(recorder->api->sim->now - record->duration, 0);
    if (record->overtime == 0)
        return;
    const Time end = run_record_end(record);
    g_array_set_size(rows, run_record_changes_until(record, end));
    GArray *events = record->events;
    while (events->len > 0 && g_array_index(events, RecordedEvent, events->len - 1).time > end)
        g_array_set_size(events, events->len - 1);
}
