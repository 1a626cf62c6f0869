// Following one chain of causes is not enough: a work queue merges its triggers, and a race is two
// chains that cross. So each event is scored for its bearing on the violation, and the best are
// told.
#include "analysis/explain/clues.h"

#include <stdlib.h>

enum { MAX_CLUES = 13, MAX_STEPS_OFF_CHAIN = 5 };

// How long after a disturbance, or before the violation, a pool's other changes still matter.
#define SAME_MOMENT (500 * MILLISECOND)

// How long after a mistake its author may still be dealing with it.
#define LONGEST_CONSEQUENCE MINUTE

typedef struct {
    const Trace *trace;
    const RecordedViolation *violation;
    GPtrArray *concerned; // the names of its objects, with their machines' and nodes'
    EventId last;         // the last event that may be told
    bool *on_chain;       // by EventId
    Bearing *bearings;    // likewise
    GArray *moments;      // of Period: when something decisive happened
} Explainer;

static bool is_concerned(const Explainer *explainer, const char *name) {
    return *name != '\0' &&
           g_ptr_array_find_with_equal_func(explainer->concerned, name, g_str_equal, NULL);
}

static void add_concerned(const Explainer *explainer, const char *name) {
    const GArray *places = explainer->trace->record->places;
    const char *machine = name;
    for (guint i = 0; i < places->len; i++)
        if (g_str_equal(g_array_index(places, RecordedPlace, i).name, name))
            machine = g_array_index(places, RecordedPlace, i).machine;
    g_ptr_array_add(explainer->concerned, (gpointer)name);
    for (guint i = 0; i < places->len; i++)
        if (g_str_equal(g_array_index(places, RecordedPlace, i).machine, machine))
            g_ptr_array_add(explainer->concerned,
                            (gpointer)g_array_index(places, RecordedPlace, i).name);
}

static Weight weight_of(const Explainer *explainer, EventId id) {
    const RecordedEvent *event = trace_event(explainer->trace, id);
    Weight weight = event_weight(explainer->trace, id);
    bool of_pod = g_str_equal(event->kind, "pod");
    return weight == WEIGHT_MAJOR && of_pod && event->type == EVENT_WORLD &&
                   !is_concerned(explainer, event->name)
               ? WEIGHT_MINOR
               : weight;
}

static bool touches_concerned(const Explainer *explainer, EventId id) {
    bool touches = is_concerned(explainer, trace_event(explainer->trace, id)->name);
    FOR_EACH_CHANGE (i, explainer->trace, id)
        touches |= is_concerned(explainer, trace_change(explainer->trace, i)->name);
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
    const Trace *trace = explainer->trace;
    const RecordedEvent *read = trace_event(trace, stale->read);
    for (EventId id = stale->read;
         (id = trace->links[id].next_in_reconcile) != NO_EVENT && id <= explainer->last;) {
        const RecordedEvent *event = trace_event(trace, id);
        int relevance =
            !event_is_write(event) ? 0
            : event->wrote         ? relevance_of(explainer, id)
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
    g_autoptr(GArray) missed = trace_missed_writes(explainer->trace, stale->read);
    for (guint i = 0; i < missed->len; i++) {
        MissedWrite waiting = g_array_index(missed, MissedWrite, i);
        int relevance = weight_of(explainer, waiting.event) != WEIGHT_NONE
                            ? relevance_of(explainer, waiting.event)
                            : 0;
        const RecordedEvent *missed_event = trace_event(explainer->trace, waiting.event);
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
        if (trace_event(explainer->trace, id)->type == EVENT_STALE_READ)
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
    if (stale.read == NO_EVENT || event_failed(trace_event(explainer->trace, stale.write)))
        return false;
    const RecordedViolation *violation = explainer->violation;
    const RecordedEvent *write = trace_event(explainer->trace, stale.write);
    bool just_before = violation->time - write->time <= LONGEST_CONSEQUENCE;
    return stale.of_missed >= FOR_CONCERNED || (g_str_equal(write->actor, violation->actor) &&
                                                (stale.of_write >= FOR_CONCERNED || just_before));
}

static void add_moment(const Explainer *explainer, EventId id) {
    const RecordedEvent *event = trace_event(explainer->trace, id);
    g_array_append_vals(explainer->moments, &(Period){event->time, event->time + event->lasts}, 1);
}

// Time within a long moment counts for little, but more towards its middle.
static Duration distance_to_moment(const Explainer *explainer, EventId id) {
    Time time = trace_event(explainer->trace, id)->time;
    Duration least = FOREVER;
    for (guint i = 0; i < explainer->moments->len; i++) {
        Period moment = g_array_index(explainer->moments, Period, i);
        Duration distance = LESSER(llabs(time - moment.from), llabs(time - moment.to));
        bool within = time >= moment.from && time <= moment.to;
        least = LESSER(least, within ? LESSER(distance, SAME_MOMENT) : distance);
    }
    return least;
}

static void score_setting(const Explainer *explainer) {
    size_t steps = 0;
    for (EventId id = explainer->last; id != NO_EVENT; id--) {
        const RecordedEvent *event = trace_event(explainer->trace, id);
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
        const RecordedEvent *event = trace_event(explainer->trace, id);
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
    for (guint i = MAX_CLUES; i < ranked->len; i++)
        explainer->bearings[g_array_index(ranked, EventId, i)] = BEARING_NONE;
}

static EventId last_event_for(const Trace *trace, const RecordedViolation *violation) {
    EventId last = trace->last;
    while (last != NO_EVENT && trace_event(trace, last)->time > violation->time)
        last--;
    return last;
}

// What the offending piece of work had last asked for in vain, of the objects concerned.
static EventId find_failed_read(const Explainer *explainer, EventId anchor) {
    const Trace *trace = explainer->trace;
    EventId found = NO_EVENT;
    for (EventId id = trace->links[anchor].reconcile; id != NO_EVENT && id < anchor;
         id = trace->links[id].next_in_reconcile) {
        const RecordedEvent *event = trace_event(trace, id);
        if ((event->type == EVENT_NOT_FOUND || event_failed(event)) &&
            is_concerned(explainer, event->name))
            found = id;
    }
    return found;
}

static bool is_of_object(const RecordedEvent *event, const char *kind, const char *name) {
    return g_str_equal(event->name, name) && g_str_equal(event->kind, kind);
}

// A controller acts on states, not on changes. So it never learns of a value that comes and goes
// between two of its reconciles.
static guint find_skipped_change(const Trace *trace, EventId reconcile) {
    const RecordedEvent *look = trace_event(trace, reconcile);
    if (look->type != EVENT_RECONCILE)
        return NO_CHANGE;
    guint latest = NO_CHANGE;
    for (EventId id = reconcile - 1; id != NO_EVENT; id--) {
        const RecordedEvent *event = trace_event(trace, id);
        if (event->type == EVENT_RECONCILE && g_str_equal(event->actor, look->actor) &&
            is_of_object(event, look->kind, look->name))
            break;
        FOR_EACH_CHANGE (i, trace, id) {
            const RecordedChange *change = trace_change(trace, i);
            if (!is_of_object(look, change->kind, change->name) || event->type == EVENT_WORLD ||
                g_str_equal(event->process, look->process) ||
                (change_senses(change) & SENSE_NOTICED) == 0)
                continue;
            if (latest != NO_CHANGE &&
                g_str_equal(trace_change(trace, latest)->field, change->field))
                return i;
            latest = latest != NO_CHANGE ? latest : i;
        }
    }
    return NO_CHANGE;
}

// Of the last few reconciles that changed an object concerned, the latest that had missed a value.
static EventId find_late_look(const Explainer *explainer, guint *skipped) {
    const Trace *trace = explainer->trace;
    for (EventId id = explainer->last, tried = 0; id != NO_EVENT && tried < MAX_CLUES; id--) {
        if (explainer->bearings[id] < BEARING_HISTORY ||
            trace_event(trace, id)->type != EVENT_REQUEST)
            continue;
        tried++;
        *skipped = touches_concerned(explainer, id)
                       ? find_skipped_change(trace, trace->links[id].reconcile)
                       : NO_CHANGE;
        if (*skipped != NO_CHANGE)
            return trace->links[id].reconcile;
    }
    return NO_EVENT;
}

static void count_refusals(const Trace *trace, Clue *clue) {
    const RecordedEvent *last = trace_event(trace, clue->event);
    for (EventId id = 1; id <= clue->event; id++) {
        const RecordedEvent *event = trace_event(trace, id);
        if (event->type != EVENT_REQUEST || !g_str_equal(event->result, last->result) ||
            !g_str_equal(event->verb, last->verb) || !g_str_equal(event->kind, last->kind))
            continue;
        if (clue->refusals++ == 0)
            clue->first_refusal = id;
        if (id < clue->event && g_str_equal(event->name, last->name))
            clue->previous_refusal = id;
    }
}

static void score_anchor(const Explainer *explainer, EventId anchor) {
    const Trace *trace = explainer->trace;
    for (EventId id = anchor; id != NO_EVENT; id = trace_event(trace, id)->cause)
        explainer->on_chain[id] = true;
    add_moment(explainer, anchor);
    if (trace_event(trace, anchor)->type == EVENT_REQUEST ||
        weight_of(explainer, anchor) != WEIGHT_NONE)
        raise_bearing(explainer, anchor, BEARING_DECISIVE);
    raise_bearing(explainer, find_failed_read(explainer, anchor), BEARING_DECISIVE);
}

Clues clues_find(const Trace *trace, const RecordedViolation *violation) {
    g_autoptr(GPtrArray) concerned = g_ptr_array_new();
    g_autofree bool *on_chain = g_new0(bool, trace->last + 1);
    g_autofree Bearing *bearings = g_new0(Bearing, trace->last + 1);
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(Period));
    Explainer explainer = {trace,    violation, concerned, last_event_for(trace, violation),
                           on_chain, bearings,  moments};
    add_concerned(&explainer, violation->object);
    if (violation->other != NULL)
        add_concerned(&explainer, violation->other);
    const EventId anchor = violation->event;
    if (anchor != NO_EVENT)
        score_anchor(&explainer, anchor);
    const StaleRead stale = find_stale_read(&explainer);
    const EventId decisive[] = {stale.read, stale.missed, stale.write, violation->refusal};
    for (size_t i = 0; i < COUNT_OF(decisive); i++)
        raise_bearing(&explainer, decisive[i], BEARING_DECISIVE);
    score_setting(&explainer);
    score_changes(&explainer);
    guint skipped = NO_CHANGE;
    const EventId look = find_late_look(&explainer, &skipped);
    raise_bearing(&explainer, look, BEARING_DECISIVE);
    keep_the_strongest(&explainer);

    Clues clues = {g_array_new(FALSE, FALSE, sizeof(Clue)),
                   is_decisive(&explainer, stale) ? stale.read : NO_EVENT};
    for (EventId id = 1; id <= explainer.last; id++) {
        Clue clue = {
            .event = id, .bearing = bearings[id], .skipped = id == look ? skipped : NO_CHANGE};
        if (id == violation->refusal)
            count_refusals(trace, &clue);
        if (clue.bearing != BEARING_NONE)
            g_array_append_val(clues.items, clue);
    }
    return clues;
}

void clues_clear(Clues *clues) {
    g_array_unref(clues->items);
}
