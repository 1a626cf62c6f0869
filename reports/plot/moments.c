#include "reports/plot/moments.h"

#include "reports/plot/scale.h"

enum { FEWEST_LINES_IN_WINDOW = 2, MOST_EVENTS_IN_WINDOW = 16 };

// The cache was behind from the first write that it had missed until the last one's delivery.
static void find_stale_period(Moment *moment, const Trace *trace, EventId read) {
    g_autoptr(GArray) missed = trace_missed_writes(trace, read);
    const char *process = trace_event(trace, read)->process;
    for (guint i = 0; i < missed->len; i++) {
        const EventId write = g_array_index(missed, MissedWrite, i).event;
        moment->from = MIN(moment->from, trace_event(trace, write)->time);
        for (EventId next = read + 1; next <= trace->last; next++) {
            const RecordedEvent *event = trace_event(trace, next);
            if (event->type == EVENT_DELIVERY && event->cause == write &&
                g_str_equal(event->process, process)) {
                moment->to = MAX(moment->to, event->time);
                break;
            }
        }
    }
}

static char *describe_belief(const Trace *trace, const ExplanationLine *line) {
    if (trace_event(trace, line->event)->unseen)
        return g_strdup_printf("believes that %s %s does not exist, but it does", line->kind,
                               line->name);
    return g_strdup_printf("believes of %s %s: %s\nin truth: %s", line->kind, line->name, line->saw,
                           line->truth);
}

static void add_line(GArray *moments, const Trace *trace, const ExplanationLine *line) {
    const bool stale = line->type == LINE_STALE_READ;
    Moment moment = {.type = line->type,
                     .time = line->time,
                     .actor = g_strdup(line->actor),
                     .object = g_strdup(line->name),
                     .text = stale ? describe_belief(trace, line) : g_strdup(line->phrase),
                     .bearing = line->bearing,
                     .from = line->time,
                     .to = line->time};
    if (stale) {
        find_stale_period(&moment, trace, line->event);
    } else if ((line->type == LINE_STEP || line->type == LINE_DEVIATION) &&
               trace_event(trace, line->event)->lasts > 0) {
        moment.to += trace_event(trace, line->event)->lasts;
        moment.type = LINE_DEVIATION;
    }
    Moment *before = moments->len > 0 ? &g_array_index(moments, Moment, moments->len - 1) : NULL;
    if (before != NULL && line->type == LINE_VIOLATION)
        before->decisive = before->type == LINE_ACTION && before->time == line->time;
    g_array_append_val(moments, moment);
}

static bool is_in(Zoom zoom, Time time) {
    return zoom.mode != ZOOM_ON_WINDOW || (zoom.from <= time && time <= zoom.to);
}

// Every cache is a little behind all the time, so a stale read counts only if a change came late.
static bool is_notable(const Trace *trace, EventId id) {
    const EventType type = trace_event(trace, id)->type;
    if (type != EVENT_STALE_READ)
        return type == EVENT_STEP || type == EVENT_DEVIATION ||
               event_weight(trace, id) == WEIGHT_MAJOR;
    g_autoptr(GArray) missed = trace_missed_writes(trace, id);
    return missed->len > 0 && g_array_index(missed, MissedWrite, 0).late;
}

static void add_lines(GArray *moments, const Trace *trace, const Explanation *explanation,
                      Zoom zoom) {
    for (guint i = 0; i < explanation->lines->len; i++) {
        const ExplanationLine *line = &g_array_index(explanation->lines, ExplanationLine, i);
        if (is_in(zoom, line->time))
            add_line(moments, trace, line);
    }
}

// Returns how many did not fit.
static guint add_events(GArray *moments, const Trace *trace, Zoom zoom) {
    EventId events[MOST_EVENTS_IN_WINDOW];
    guint count = 0;
    for (EventId id = 1; id <= trace->last; id++)
        if (is_in(zoom, trace_event(trace, id)->time) && is_notable(trace, id) &&
            count++ < COUNT_OF(events))
            events[count - 1] = id;
    g_autoptr(Explanation) told =
        explanation_of_events(trace, events, MIN(count, COUNT_OF(events)));
    add_lines(moments, trace, told, zoom);
    return count - told->lines->len;
}

static void clear_moment(gpointer pointer) {
    Moment *moment = pointer;
    g_free(moment->actor);
    g_free(moment->object);
    g_free(moment->text);
}

GArray *moments_new(const RunRecord *record, const Explanation *explanation, Zoom zoom,
                    guint *left_out) {
    Trace trace;
    trace_init(&trace, record);
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    g_array_set_clear_func(moments, clear_moment);
    if (explanation != NULL)
        add_lines(moments, &trace, explanation, zoom);
    if (zoom.mode == ZOOM_ON_WINDOW && moments->len < FEWEST_LINES_IN_WINDOW) {
        g_array_set_size(moments, 0);
        *left_out = add_events(moments, &trace, zoom);
    } else {
        *left_out = moments->len - MIN(moments->len, MAX_MOMENTS);
        g_array_remove_range(moments, 0, *left_out);
    }
    trace_clear(&trace);
    return moments;
}

bool moments_drop_one(GArray *moments) {
    const Moment *all = &g_array_index(moments, Moment, 0);
    guint weakest = 0;
    for (guint i = 1; i < moments->len; i++)
        if (all[i].bearing < all[weakest].bearing)
            weakest = i;
    if (moments->len == 0 || all[weakest].bearing >= BEARING_SETTING)
        return false;
    g_array_remove_index(moments, weakest);
    return true;
}

void moments_shorten_names(GArray *moments, const ShortNames *names) {
    for (guint i = 0; i < moments->len; i++) {
        Moment *moment = &g_array_index(moments, Moment, i);
        g_autofree char *text = moment->text;
        moment->text = short_names_apply(names, text);
    }
}
