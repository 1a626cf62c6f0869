// The events of a record, each with the earlier one that caused it.
#include "lang/actions.h"
#include "lang/schedule.h"
#include "model/objects/words.h"
#include "runner/recorder.h"

enum { MAX_STALE_OBJECTS_OF_READ = 8, MAX_EVENTS = MAX_RECORDED_ROWS / 4 };

static RecordedEvent *event_at(const Recorder *recorder, EventId cause) {
    return &g_array_index(recorder->record->events, RecordedEvent, cause - 1);
}

// The new event becomes the cause of whatever follows. The pointer lasts until the next one.
static RecordedEvent *add_event(Recorder *recorder, EventType type, Actor actor, ObjectName object,
                                const char *function) {
    Sim *sim = recorder->api->sim;
    RunRecord *record = recorder->record;
    RecordedEvent *event = run_record_event(record, type, sim->now);
    event->cause = sim->cause;
    event->process = actor_process_name(actor);
    event->actor = actor_info[actor].name;
    event->function = function != NULL ? function : "";
    event->kind = object.kind < KIND_COUNT ? kind_info[object.kind].name : "";
    event->name = recorder_name(recorder, object.kind, object.name);
    sim->cause = record->events->len;
    if (sim->cause >= EXCERPT_EVENTS && sim->now >= record->traced.from)
        record->traced.to = LESSER(record->traced.to, sim->now);
    if (sim->cause > MAX_EVENTS)
        sim_stop(sim, SIM_TOO_MANY_OBJECTS);
    return event;
}

static bool is_tracing(const Recorder *recorder) {
    const Period traced = recorder->record->traced;
    const Time now = recorder->api->sim->now;
    return recorder->record->kept == KEEP_TRACE &&
           (traced.to == 0 || (traced.from <= now && now <= traced.to));
}

void recorder_begin_step(Recorder *recorder, const Step *step) {
    const char *action = step->action->name;
    Actor subject = step->arguments->actor; // the controller or process that it acts on, if any
    if (recorder->record->kept == KEEP_VERDICTS)
        return;
    RecordedEvent *event =
        add_event(recorder, EVENT_STEP, step->actor, (ObjectName){.kind = KIND_COUNT}, NULL);
    event->verb = action;
    event->detail = run_record_intern(recorder->record, step->text);
    event->line = step->line;
    event->lasts = step->arguments->length;
    if (subject != ACTOR_NOBODY) {
        event->kind = g_str_equal(action, "pause") ? "controller" : "process";
        event->name = actor_info[subject].name;
    }
    recorder->step = recorder->api->sim->cause;
}

void recorder_set_target(Recorder *recorder, ObjectName target) {
    if (recorder->step == NO_EVENT)
        return;
    event_at(recorder, recorder->step)->kind = kind_info[target.kind].name;
    event_at(recorder, recorder->step)->name = recorder_name(recorder, target.kind, target.name);
}

void recorder_end_step(Recorder *recorder, bool acted) {
    if (recorder->step != NO_EVENT && !acted)
        event_at(recorder, recorder->step)->result = "no target";
    recorder->step = NO_EVENT;
}

static void offered(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {
    Recorder *recorder = CONTAINER_OF(listener, Recorder, listener);
    if (recorder->next_listener != NULL)
        recorder->next_listener->offered(recorder->next_listener, point, taken);
    if (taken == NULL)
        return;
    Site site = taken->site;
    g_autofree char *detail = deviation_describe(recorder->c, taken);
    RecordedEvent *event =
        add_event(recorder, EVENT_DEVIATION, (Actor)site.actor,
                  (ObjectName){(Kind)site.kind, {site.owner, site.number}}, NULL);
    event->verb = verb_words[site.verb];
    event->detail = run_record_intern(recorder->record, detail);
    event->lasts = taken->amount;
}

ChoiceListener *recorder_listener(Recorder *recorder, ChoiceListener *next) {
    recorder->listener.offered = offered;
    recorder->next_listener = next;
    return recorder->record->kept == KEEP_VERDICTS ? next : &recorder->listener;
}

// "replicas=3, preserve=none": the fields in which `object` differs from `other`; "absent" for
// none.
static const char *differences(Recorder *recorder, const Object *object, const Object *other) {
    if (object == NULL)
        return "absent";
    const Store *truth = &recorder->api->truth;
    GString *out = g_string_truncate(recorder->scratch, 0);
    Fields fields = fields_of(object->kind);
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        if (field->counted != 0 ||
            value_equal(field, field_read(field, truth, object), field_read(field, truth, other)))
            continue;
        g_string_append(g_string_append(out, out->len > 0 ? ", " : ""), field->name);
        const gsize before = g_string_append_c(out, '=')->len;
        value_append(out, &recorder->c->spec, field, field_read(field, truth, object));
        g_string_append(out, out->len == before ? "none" : "");
    }
    return run_record_intern(recorder->record, out->str);
}

static void mark_unsynced(Recorder *recorder, const Change *change) {
    Arena *arena = &recorder->api->sim->arena;
    for (ProcessId process = 0; process < PROCESS_COUNT; process++)
        if (recorder->api->watches[change->kind][process] != NULL)
            table_mark(&recorder->unsynced[process][change->kind], arena, change->name, true);
}

static RecordedEvent *add_request(Recorder *recorder, const Request *request) {
    RecordedEvent *event = add_event(recorder, EVENT_REQUEST, request->actor,
                                     (ObjectName){request->kind, request->name}, request->function);
    event->verb = verb_words[request->verb];
    event->result = "unanswered";
    return event;
}

// A request's event is made with its first change, and gets its result from the report. For a cloud
// call that comes later, and never if the caller dies first.
static EventId *open_event(Recorder *recorder, const Request *request) {
    if (request->kind != KIND_VM)
        return &recorder->open_request;
    return table_ensure(&recorder->open_calls, &recorder->api->sim->arena, request->name);
}

static bool is_event_of(const Recorder *recorder, EventId open, const Request *request) {
    return open != NO_EVENT && event_at(recorder, open)->verb == verb_words[request->verb];
}

// Pods have no rows of their own, so only the event tells of a binding.
static void note_change(Recorder *recorder, RecordedEvent *event, const Change *change) {
    event->detail = differences(recorder, change->after, change->before);
    event->wrote = *event->detail != '\0';
    if (change->kind == KIND_POD && change->after != NULL && pod_is_bound(as_pod(change->after)) &&
        (change->before == NULL || !pod_is_bound(as_pod(change->before))))
        event->node = recorder_name(recorder, KIND_NODE, as_pod(change->after)->spec.node);
}

EventId tracer_event_of(Recorder *recorder, const Change *change) {
    Sim *sim = recorder->api->sim;
    if (recorder->record->kept == KEEP_TRACE)
        mark_unsynced(recorder, change);
    if (!is_tracing(recorder))
        return change->actor != ACTOR_WORLD ? recorder->step : NO_EVENT;
    if (recorder->step != NO_EVENT && change->actor != ACTOR_WORLD)
        return sim->cause = recorder->step;
    EventId *open = change->request != NULL ? open_event(recorder, change->request) : NULL;
    bool ends_cloud_call = change->kind == KIND_VM && change->after == NULL;
    bool is_first = change->kind == KIND_VM && !ends_cloud_call; // the last caller may have died
    if (open != NULL && !is_first && is_event_of(recorder, *open, change->request)) {
        sim->cause = *open;
        if (!ends_cloud_call)
            return *open;
    }
    if (open != NULL && !ends_cloud_call) {
        note_change(recorder, add_request(recorder, change->request), change);
        return *open = sim->cause;
    }
    RecordedEvent *event = add_event(recorder, EVENT_WORLD, change->actor,
                                     (ObjectName){change->kind, change->name}, NULL);
    event->verb = verb_words[change->before == NULL  ? VERB_CREATE
                             : change->after == NULL ? VERB_DELETE
                                                     : VERB_UPDATE];
    note_change(recorder, event, change);
    return sim->cause;
}

void tracer_requested(Observer *observer, const Request *request) {
    Recorder *recorder = CONTAINER_OF(observer, Recorder, observer);
    Sim *sim = recorder->api->sim;
    if (!is_tracing(recorder))
        return;
    if (request->wrote && is_event_of(recorder, *open_event(recorder, request), request)) {
        sim->cause = *open_event(recorder, request);
        *open_event(recorder, request) = NO_EVENT;
    } else {
        add_request(recorder, request);
    }
    RecordedEvent *event = event_at(recorder, sim->cause);
    event->lasts = sim->now - event->time;
    event->result = verb_is_cloud_call(request->verb) ? cloud_code_words[request->cloud_result]
                                                      : api_error_words[request->result];
}

// Returns whether the cache has the object wrong in a way that a field shows.
static bool note_if_stale(Recorder *recorder, const Note *note, Name name) {
    Table *unsynced = &recorder->unsynced[actor_info[note->actor].process][note->kind];
    const Object *cached = store_find(note->cache, note->kind, name),
                 *actual = store_find(&recorder->api->truth, note->kind, name);
    if (cached == NULL || actual == NULL ? cached == actual : cached->version == actual->version) {
        table_mark(unsynced, &recorder->api->sim->arena, name, false);
        return false;
    }
    const char *seen = actual != NULL ? differences(recorder, cached, actual) : "present";
    if (*seen == '\0')
        return false;
    // A function that looks twice has seen one thing.
    EventId cause = recorder->api->sim->cause;
    const char *text = recorder_name(recorder, note->kind, name);
    for (; cause != NO_EVENT && event_at(recorder, cause)->type == EVENT_STALE_READ &&
           event_at(recorder, cause)->time == recorder->api->sim->now;
         cause = event_at(recorder, cause)->cause)
        if (event_at(recorder, cause)->name == text &&
            event_at(recorder, cause)->kind == kind_info[note->kind].name)
            return true;
    const char *truth = cached != NULL ? differences(recorder, actual, cached) : "present";
    RecordedEvent *event = add_event(recorder, EVENT_STALE_READ, note->actor,
                                     (ObjectName){note->kind, name}, note->function);
    event->verb = verb_words[note->name.number == NAME_ANY ? VERB_LIST : VERB_GET];
    event->detail = seen;
    event->result = truth;
    event->unseen = cached == NULL;
    return true;
}

static void note_read(Recorder *recorder, const Note *note) {
    ProcessId process = actor_info[note->actor].process;
    if (process == PROCESS_NONE || note->kind >= KIND_COUNT)
        return;
    if (note->name.owner != NAME_ANY && note->name.number != NAME_ANY &&
        store_find(note->cache, note->kind, note->name) == NULL &&
        store_find(&recorder->api->truth, note->kind, note->name) == NULL) {
        add_event(recorder, EVENT_NOT_FOUND, note->actor, (ObjectName){note->kind, note->name},
                  note->function)
            ->verb = verb_words[VERB_GET];
        return;
    }
    const Table *unsynced = &recorder->unsynced[process][note->kind];
    int stale = 0;
    for (uint32_t owner = 0; owner < unsynced->owners; owner++) {
        if (note->name.owner != NAME_ANY && note->name.owner != owner)
            continue;
        if (note->name.number != NAME_ANY) {
            if (table_has(unsynced, (Name){owner, note->name.number}))
                note_if_stale(recorder, note, note->name);
            continue;
        }
        FOR_EACH_NUMBER (number, table_series(unsynced, owner))
            if ((stale += note_if_stale(recorder, note, (Name){owner, number})) ==
                MAX_STALE_OBJECTS_OF_READ)
                return;
    }
}

void tracer_noted(Observer *observer, const Note *note) {
    Recorder *recorder = CONTAINER_OF(observer, Recorder, observer);
    ObjectName object = {note->kind, note->name};
    if (note->type == NOTE_PROCESS_DOWN || note->type == NOTE_PROCESS_UP)
        add_event(recorder, EVENT_PROCESS, note->actor, object, NULL)->verb =
            note->type == NOTE_PROCESS_UP ? "up" : "down";
    else if (!is_tracing(recorder))
        return;
    else if (note->type == NOTE_RECONCILE)
        add_event(recorder, EVENT_RECONCILE, note->actor, object, note->function)->verb =
            verb_words[VERB_RECONCILE];
    else if (note->type == NOTE_DELIVERY)
        add_event(recorder, EVENT_DELIVERY, note->actor, object, NULL)->verb =
            verb_words[VERB_WATCH];
    else if (note->type == NOTE_CACHE_READ)
        note_read(recorder, note);
}
