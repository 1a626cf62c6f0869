#include "analysis/explain/trace.h"

#include "model/kube/request.h"

enum { LONGEST_LOOK_BACK = 20000 };

// The event before this one in the same piece of work, or NO_EVENT. The world's reactions to a
// request can lie between the two.
static EventId predecessor(const Trace *trace, const RecordedEvent *event) {
    if (event->type != EVENT_REQUEST && event->type != EVENT_STALE_READ &&
        event->type != EVENT_NOT_FOUND && event->type != EVENT_DEVIATION)
        return NO_EVENT;
    for (EventId id = event->cause; id != NO_EVENT; id = trace_event(trace, id)->cause) {
        const RecordedEvent *before = trace_event(trace, id);
        if (before->type != EVENT_DELIVERY && g_str_equal(before->actor, event->actor))
            return id;
        if (before->type != EVENT_WORLD && before->type != EVENT_DEVIATION)
            break;
    }
    return NO_EVENT;
}

static void link_events(Trace *trace) {
    g_autofree EventId *latest = g_new0(EventId, trace->last + 1); // of each reconcile
    for (EventId id = 1; id <= trace->last; id++) {
        const RecordedEvent *event = trace_event(trace, id);
        EventId before = predecessor(trace, event);
        EventId reconcile = before != NO_EVENT ? trace->links[before].reconcile : id;
        trace->links[id] = (EventLinks){NO_CHANGE, reconcile, NO_EVENT};
        if (reconcile != id)
            trace->links[latest[reconcile]].next_in_reconcile = id;
        latest[reconcile] = id;
        if (event->type == EVENT_DELIVERY && event->cause != NO_EVENT)
            trace->watch_time =
                LESSER(trace->watch_time, event->time - trace_event(trace, event->cause)->time);
    }
}

void trace_init(Trace *trace, const RunRecord *record) {
    *trace = (Trace){.record = record, .last = record->events->len, .watch_time = FOREVER};
    trace->links = g_new0(EventLinks, trace->last + 1);
    trace->links[NO_EVENT].first_change = NO_CHANGE;
    trace->next_change = g_new(guint, record->changes->len);
    link_events(trace);
    for (guint i = record->changes->len; i-- > 0;) {
        EventLinks *links = &trace->links[trace_change(trace, i)->event];
        trace->next_change[i] = links->first_change;
        links->first_change = i;
    }
}

void trace_clear(Trace *trace) {
    g_free(trace->links);
    g_free(trace->next_change);
}

const char *trace_old_value(const Trace *trace, guint change) {
    const RecordedChange *changed = trace_change(trace, change);
    for (guint i = change; i-- > 0 && change - i < LONGEST_LOOK_BACK;) {
        const RecordedChange *earlier = trace_change(trace, i);
        if (g_str_equal(earlier->name, changed->name) &&
            g_str_equal(earlier->field, changed->field) &&
            g_str_equal(earlier->kind, changed->kind))
            return earlier->value;
    }
    return NULL;
}

bool event_is_write(const RecordedEvent *event) {
    for (Verb verb = VERB_CREATE; event->type == EVENT_REQUEST && verb <= VERB_CLOUD_DELETE; verb++)
        if (g_str_equal(event->verb, verb_words[verb]))
            return true;
    return false;
}

// A cloud call that takes time has two events, and only the second has a result.
bool event_failed(const RecordedEvent *event) {
    return event->type == EVENT_REQUEST && *event->result != '\0' &&
           !g_str_equal(event->result, "OK") && !g_str_equal(event->result, "unanswered");
}

Weight change_weight(const RecordedChange *change) {
    const Senses senses = change_senses(change);
    return (senses & SENSE_DERIVED) != 0   ? WEIGHT_NONE
           : (senses & SENSE_ROUTINE) != 0 ? WEIGHT_MINOR
                                           : WEIGHT_MAJOR;
}

Weight trace_heaviest_change(const Trace *trace, EventId event) {
    Weight most = WEIGHT_NONE;
    FOR_EACH_CHANGE (i, trace, event)
        most = GREATER(most, change_weight(trace_change(trace, i)));
    return most;
}

// Pods have no rows of their own, so only the event tells of them.
Weight event_weight(const Trace *trace, EventId event) {
    const RecordedEvent *recorded = trace_event(trace, event);
    const bool takes_a_pod = recorded->wrote && event_is_write(recorded) &&
                             g_str_equal(recorded->kind, kind_info[KIND_POD].name);
    return takes_a_pod || *recorded->node != '\0' ? WEIGHT_MAJOR
                                                  : trace_heaviest_change(trace, event);
}

static EventId write_behind(const Trace *trace, const RecordedEvent *delivery) {
    EventId write = delivery->cause;
    while (write != NO_EVENT && trace_event(trace, write)->type == EVENT_DEVIATION)
        write = trace_event(trace, write)->cause;
    return write;
}

GArray *trace_missed_writes(const Trace *trace, EventId stale_read) {
    const RecordedEvent *read = trace_event(trace, stale_read);
    GArray *missed = g_array_new(FALSE, FALSE, sizeof(MissedWrite));
    for (EventId id = stale_read + 1; id <= trace->last; id++) {
        const RecordedEvent *event = trace_event(trace, id);
        if (event->type != EVENT_DELIVERY || !g_str_equal(event->kind, read->kind) ||
            !g_str_equal(event->process, read->process))
            continue;
        EventId write = write_behind(trace, event);
        if (write == NO_EVENT || write > stale_read)
            break;
        bool late = event->time - trace_event(trace, write)->time > trace->watch_time;
        if (g_str_equal(event->name, read->name))
            g_array_append_vals(missed, &(MissedWrite){write, late}, 1);
    }
    return missed;
}
