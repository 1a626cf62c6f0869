// Following one chain of causes is not enough: a work queue merges its triggers, and a race is two
// chains that cross. So each event is scored for its bearing on the violation, and the best are
// told.
#include "analysis/explain/explanation.h"

#include <stdlib.h>

#include "analysis/explain/phrase.h"

enum { MAX_LINES = 14, MAX_STEPS_OFF_CHAIN = 5, STRING_CHUNK_BYTES = 1024 };

// How long after a disturbance, or before the violation, a pool's other changes still matter.
#define SAME_MOMENT (500 * MILLISECOND)

// How long after a mistake its author may still be dealing with it.
#define LONGEST_CONSEQUENCE MINUTE

typedef enum BYTE_SIZED {
    BEARING_NONE,
    BEARING_DETAIL,   // bookkeeping on the objects concerned
    BEARING_NEARBY,   // a change to the same pool in a decisive moment
    BEARING_HISTORY,  // a change to the objects concerned, or on the chain of causes
    BEARING_SETTING,  // a step or a deviation
    BEARING_DECISIVE, // the stale read and what it missed and led to; the violation's own event
} Bearing;

typedef struct {
    Time start, end;
} Moment;

typedef struct {
    Trace trace;
    const RecordedViolation *violation;
    GStrv named;       // the words of the violation's message, among them the objects concerned
    EventId last;      // the last event that may be told
    bool *on_chain;    // by EventId
    Bearing *bearings; // likewise
    GArray *moments;   // of Moment: when something decisive happened
} Explainer;

static bool is_concerned(const Explainer *explainer, const char *name) {
    return *name != '\0' && (g_str_equal(name, explainer->violation->object) ||
                             g_strv_contains((const char *const *)explainer->named, name));
}

static Weight weight_of(const Explainer *explainer, EventId id) {
    const RecordedEvent *event = trace_event(&explainer->trace, id);
    Weight weight = event_weight(&explainer->trace, id);
    bool of_pod = g_str_equal(event->kind, "pod");
    return weight == WEIGHT_MAJOR && of_pod && event->type == EVENT_WORLD &&
                   !is_concerned(explainer, event->name)
               ? WEIGHT_MINOR
               : weight;
}

static bool touches_concerned(const Explainer *explainer, EventId id) {
    bool touches = is_concerned(explainer, trace_event(&explainer->trace, id)->name);
    FOR_EACH_CHANGE (i, &explainer->trace, id)
        touches |= is_concerned(explainer, trace_change(&explainer->trace, i)->name);
    return touches;
}

static void raise_bearing(const Explainer *explainer, EventId id, Bearing bearing) {
    if (id != NO_EVENT && id <= explainer->last)
        explainer->bearings[id] = GREATER(explainer->bearings[id], bearing);
}

// How much a change has to do with the violation.
enum { FOR_CHAIN = 1, FOR_MAJOR = 2, FOR_CONFLICT = 3, FOR_CONCERNED = 4 };

static int relevance_of(const Explainer *explainer, EventId id) {
    bool major = weight_of(explainer, id) == WEIGHT_MAJOR;
    return (touches_concerned(explainer, id) ? FOR_CONCERNED : 0) + (major ? FOR_MAJOR : 0) +
           (major && explainer->on_chain[id] ? FOR_CHAIN : 0);
}

typedef struct {
    EventId read, missed, write;
    int of_missed, of_write; // their relevance
} StaleRead;

static void find_write(const Explainer *explainer, StaleRead *stale) {
    const Trace *trace = &explainer->trace;
    const RecordedEvent *read = trace_event(trace, stale->read);
    for (EventId id = stale->read;
         (id = trace->links[id].next_in_reconcile) != NO_EVENT && id <= explainer->last;) {
        const RecordedEvent *event = trace_event(trace, id);
        int relevance =
            !event_is_write(event)   ? 0
            : *event->detail != '\0' ? relevance_of(explainer, id)
            : g_str_equal(event->result, "Conflict") && g_str_equal(event->name, read->name)
                ? FOR_CONFLICT
                : 0;
        if (relevance > stale->of_write) {
            stale->of_write = relevance;
            stale->write = id;
        }
    }
}

// Every cache is a little behind all the time, above all with its own writes. That counts only
// where it hides a whole object, or what a user or the world did to an object concerned.
static void find_missed(const Explainer *explainer, StaleRead *stale) {
    g_autoptr(GArray) missed = trace_missed_writes(&explainer->trace, stale->read);
    for (guint i = 0; i < missed->len; i++) {
        MissedWrite waiting = g_array_index(missed, MissedWrite, i);
        int relevance = weight_of(explainer, waiting.event) != WEIGHT_NONE
                            ? relevance_of(explainer, waiting.event)
                            : 0;
        const RecordedEvent *missed_event = trace_event(&explainer->trace, waiting.event);
        bool from_outside = missed_event->type != EVENT_REQUEST;
        bool counts = waiting.late || (from_outside ? relevance >= FOR_CONCERNED + FOR_MAJOR
                                                    : g_str_equal(missed_event->verb, "create"));
        if (counts && relevance > stale->of_missed) {
            stale->of_missed = relevance;
            stale->missed = waiting.event;
        }
    }
}

// The read that missed the most relevant change and led to the most relevant write; of equals, the
// last.
static StaleRead find_stale_read(const Explainer *explainer) {
    StaleRead best = {0};
    for (EventId id = 1; id <= explainer->last; id++) {
        StaleRead stale = {.read = id};
        if (trace_event(&explainer->trace, id)->type == EVENT_STALE_READ)
            find_write(explainer, &stale);
        if (stale.write != NO_EVENT)
            find_missed(explainer, &stale);
        if (stale.missed != NO_EVENT &&
            stale.of_missed + stale.of_write >= best.of_missed + best.of_write)
            best = stale;
    }
    return best;
}

// Otherwise it only held somebody up, or set the stage for another's mistake.
static bool is_decisive(const Explainer *explainer, StaleRead stale) {
    if (stale.read == NO_EVENT || event_failed(trace_event(&explainer->trace, stale.write)))
        return false;
    const RecordedViolation *violation = explainer->violation;
    const RecordedEvent *write = trace_event(&explainer->trace, stale.write);
    bool just_before = violation->time - write->time <= LONGEST_CONSEQUENCE;
    return stale.of_missed >= FOR_CONCERNED || (g_str_equal(write->actor, violation->actor) &&
                                                (stale.of_write >= FOR_CONCERNED || just_before));
}

static void add_moment(const Explainer *explainer, EventId id) {
    const RecordedEvent *event = trace_event(&explainer->trace, id);
    g_array_append_vals(explainer->moments, &(Moment){event->time, event->time + event->lasts}, 1);
}

// Time within a long moment counts for little, but more towards its middle.
static Duration distance_to_moment(const Explainer *explainer, EventId id) {
    Time time = trace_event(&explainer->trace, id)->time;
    Duration least = FOREVER;
    for (guint i = 0; i < explainer->moments->len; i++) {
        Moment moment = g_array_index(explainer->moments, Moment, i);
        Duration distance = LESSER(llabs(time - moment.start), llabs(time - moment.end));
        bool within = time >= moment.start && time <= moment.end;
        least = LESSER(least, within ? LESSER(distance, SAME_MOMENT) : distance);
    }
    return least;
}

static void score_setting(const Explainer *explainer) {
    size_t steps = 0;
    for (EventId id = explainer->last; id != NO_EVENT; id--) {
        const RecordedEvent *event = trace_event(&explainer->trace, id);
        bool is_step = event->type == EVENT_STEP && *event->result == '\0';
        if (is_step && (explainer->on_chain[id] || touches_concerned(explainer, id) ||
                        steps++ < MAX_STEPS_OFF_CHAIN))
            raise_bearing(explainer, id, BEARING_SETTING);
        if (event->type == EVENT_DEVIATION && !g_str_equal(event->verb, "step"))
            raise_bearing(explainer, id, BEARING_SETTING);
        if (event->type == EVENT_PROCESS && g_str_equal(event->verb, "up"))
            raise_bearing(explainer, id, BEARING_SETTING);
        if (explainer->bearings[id] >= BEARING_SETTING && (!is_step || event->lasts > 0))
            add_moment(explainer, id);
    }
}

static bool is_alike(const RecordedEvent *a, const RecordedEvent *b) {
    return a != NULL && g_str_equal(a->function, b->function) &&
           g_str_equal(a->detail, b->detail) && !g_str_equal(a->verb, "create");
}

// Of a loop that does the same to many objects, one line is enough.
static void score_changes(const Explainer *explainer) {
    const RecordedEvent *last_told = NULL;
    for (EventId id = 1; id <= explainer->last; id++) {
        const RecordedEvent *event = trace_event(&explainer->trace, id);
        Weight weight = weight_of(explainer, id);
        if (weight == WEIGHT_NONE)
            continue;
        bool concerned = touches_concerned(explainer, id);
        bool near = distance_to_moment(explainer, id) <= SAME_MOMENT;
        if (weight == WEIGHT_MAJOR && concerned) {
            raise_bearing(explainer, id, BEARING_HISTORY);
        } else if (weight == WEIGHT_MAJOR && (near || explainer->on_chain[id]) &&
                   !is_alike(last_told, event)) {
            raise_bearing(explainer, id,
                          explainer->on_chain[id] ? BEARING_HISTORY : BEARING_NEARBY);
            last_told = event;
        } else if (concerned && explainer->on_chain[id] && near) {
            raise_bearing(explainer, id, BEARING_DETAIL);
        }
    }
}

static gint stronger_first(gconstpointer first, gconstpointer second, gpointer data) {
    const Explainer *explainer = data;
    EventId a = *(const EventId *)first, b = *(const EventId *)second;
    if (explainer->bearings[a] != explainer->bearings[b])
        return explainer->bearings[b] - explainer->bearings[a];
    Duration from_a = distance_to_moment(explainer, a), from_b = distance_to_moment(explainer, b);
    return from_a != from_b ? (from_a < from_b ? -1 : 1) : (a < b) - (a > b);
}

static void keep_the_strongest(Explainer *explainer) {
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(EventId));
    for (EventId id = 1; id <= explainer->last; id++)
        if (explainer->bearings[id] != BEARING_NONE)
            g_array_append_val(ranked, id);
    g_array_sort_with_data(ranked, stronger_first, explainer);
    for (guint i = MAX_LINES - 1; i < ranked->len; i++)
        explainer->bearings[g_array_index(ranked, EventId, i)] = BEARING_NONE;
}

static const char *keep(Explanation *explanation, const char *text) {
    return g_string_chunk_insert_const(explanation->strings, text);
}

static void add_line(Explanation *explanation, const Trace *trace, EventId id) {
    const RecordedEvent *event = trace_event(trace, id);
    bool stale = event->type == EVENT_STALE_READ;
    g_autofree char *phrase = phrase_of_event(trace, id);
    g_autofree char *saw = phrase_of_fields(stale ? event->detail : "");
    g_autofree char *truth = phrase_of_fields(stale ? event->result : "");
    ExplanationLine line = {.type = event->type == EVENT_STEP ? LINE_STEP
                                    : event->type == EVENT_DEVIATION || event->type == EVENT_PROCESS
                                        ? LINE_DEVIATION
                                    : stale ? LINE_STALE_READ
                                            : LINE_ACTION,
                            .time = event->time,
                            .event = id,
                            .actor = keep(explanation, actor_of_event(event)),
                            .kind = keep(explanation, event->kind),
                            .name = keep(explanation, event->name),
                            .phrase = keep(explanation, phrase),
                            .saw = keep(explanation, saw),
                            .truth = keep(explanation, truth),
                            .function = keep(explanation, event->function)};
    g_array_append_val(explanation->lines, line);
}

static void add_violation(Explanation *explanation, const RecordedViolation *violation) {
    ExplanationLine line = {.type = LINE_VIOLATION,
                            .time = violation->time,
                            .actor = "",
                            .kind = keep(explanation, violation->kind),
                            .name = keep(explanation, violation->object),
                            .phrase = keep(explanation, violation->message),
                            .saw = "",
                            .truth = "",
                            .function = ""};
    g_array_append_val(explanation->lines, line);
}

static EventId last_event_for(const Trace *trace, const RecordedViolation *violation) {
    EventId last = trace->last;
    while (last != NO_EVENT && trace_event(trace, last)->time > violation->time)
        last--;
    return last;
}

static StaleRead score_events(Explainer *explainer) {
    const Trace *trace = &explainer->trace;
    EventId anchor = explainer->violation->event;
    for (EventId id = anchor; id != NO_EVENT; id = trace_event(trace, id)->cause)
        explainer->on_chain[id] = true;
    if (anchor != NO_EVENT) {
        add_moment(explainer, anchor);
        if (trace_event(trace, anchor)->type == EVENT_REQUEST ||
            weight_of(explainer, anchor) != WEIGHT_NONE)
            raise_bearing(explainer, anchor, BEARING_DECISIVE);
    }
    StaleRead stale = find_stale_read(explainer);
    if (stale.read != NO_EVENT) {

        raise_bearing(explainer, stale.read, BEARING_DECISIVE);
        raise_bearing(explainer, stale.missed, BEARING_DECISIVE);
        raise_bearing(explainer, stale.write, BEARING_DECISIVE);
    }
    score_setting(explainer);
    score_changes(explainer);
    keep_the_strongest(explainer);
    return stale;
}

Explanation *explanation_of_events(const Trace *trace, const EventId *events, size_t count) {
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){"", "", g_array_new(FALSE, FALSE, sizeof(ExplanationLine)),
                                 g_string_chunk_new(STRING_CHUNK_BYTES)};
    for (size_t i = 0; i < count; i++)
        add_line(explanation, trace, events[i]);
    return explanation;
}

Explanation *explanation_new(const RunRecord *record, const RecordedViolation *violation) {
    g_auto(GStrv) named = g_strsplit_set(violation->message, " ,;()'", -1);
    g_autofree bool *on_chain = g_new0(bool, record->events->len + 1);
    g_autofree Bearing *bearings = g_new0(Bearing, record->events->len + 1);
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    Explainer explainer = {.violation = violation,
                           .named = named,
                           .on_chain = on_chain,
                           .bearings = bearings,
                           .moments = moments};
    trace_init(&explainer.trace, record);
    explainer.last = last_event_for(&explainer.trace, violation);
    StaleRead stale = score_events(&explainer);

    Explanation *explanation = explanation_of_events(&explainer.trace, NULL, 0);
    explanation->check = keep(explanation, violation->check);
    explanation->stale_kind =
        keep(explanation,
             is_decisive(&explainer, stale) ? trace_event(&explainer.trace, stale.read)->kind : "");
    for (EventId id = 1; id <= explainer.last; id++)
        if (bearings[id] != BEARING_NONE)
            add_line(explanation, &explainer.trace, id);
    add_violation(explanation, violation);
    trace_clear(&explainer.trace);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    g_array_unref(explanation->lines);
    g_string_chunk_free(explanation->strings);
    g_free(explanation);
}
