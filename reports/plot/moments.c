#include "reports/plot/moments.h"

#include "reports/plot/scale.h"

enum { FEWEST_LINES_IN_WINDOW = 2, MOST_EVENTS_IN_WINDOW = 16 };

static const RecordedEvent *event_of(const RunRecord *record, Cause cause) {
    return cause == NO_CAUSE || cause > record->events->len
               ? NULL
               : &g_array_index(record->events, RecordedEvent, cause - 1);
}

// The cache was behind from the write that it had missed until that write's delivery.
static void find_stale_period(Moment *moment, const RunRecord *record, Cause read_cause) {
    const RecordedEvent *read = event_of(record, read_cause);
    for (Cause next = read_cause + 1; read != NULL && next <= record->events->len; next++) {
        const RecordedEvent *delivery = event_of(record, next);
        const RecordedEvent *write = event_of(record, delivery->cause);
        if (delivery->type != EVENT_DELIVERY || !g_str_equal(delivery->name, read->name) ||
            !g_str_equal(delivery->kind, read->kind) ||
            !g_str_equal(delivery->process, read->process))
            continue;
        if (write != NULL && write->time > read->time)
            return;
        moment->from = MIN(moment->from, write != NULL ? write->time : read->time);
        moment->to = delivery->time;
    }
}

static Moment moment_of_line(const RunRecord *record, const ExplanationLine *line) {
    Moment moment = {line->type, line->time, line->actor, line->name,
                     NULL,       line->time, line->time,  false};
    const RecordedEvent *event = event_of(record, line->event);
    if (line->type == LINE_STALE_READ) {
        moment.text = g_strdup_printf("believes %s %s: %s\nin truth: %s", line->kind, line->name,
                                      line->saw, line->truth);
        find_stale_period(&moment, record, line->event);
        return moment;
    }
    moment.text = g_strdup(line->phrase);
    if (event != NULL && event->lasts > 0) {
        moment.to += event->lasts;
        moment.type = LINE_DEVIATION;
    }
    // A pause or a lag belongs in the lane of whom it holds up.
    if (event != NULL && event->type == EVENT_STEP &&
        (g_str_equal(event->kind, "controller") || g_str_equal(event->kind, "process")))
        moment.actor = event->name;
    return moment;
}

static bool is_in(Zoom zoom, Time time) {
    return zoom.mode != ZOOM_ON_WINDOW || (zoom.from <= time && time <= zoom.to);
}

static void add_line(GArray *moments, const RunRecord *record, const ExplanationLine *line) {
    const Moment moment = moment_of_line(record, line);
    Moment *before = moments->len > 0 ? &g_array_index(moments, Moment, moments->len - 1) : NULL;
    if (before != NULL && line->type == LINE_VIOLATION)
        before->decisive = before->type == LINE_ACTION && before->time == line->time;
    g_array_append_val(moments, moment);
}

// Of the requests, only those that changed something or failed.
static bool add_event(GArray *moments, const RunRecord *record, Cause cause,
                      const GString *effect) {
    const RecordedEvent *event = event_of(record, cause);
    ExplanationLine line = {LINE_ACTION,   event->time,    cause,         event->actor,
                            event->kind,   event->name,    event->detail, event->detail,
                            event->result, event->function};
    g_autofree char *phrase = NULL;
    const bool failed = event->type == EVENT_REQUEST && !g_str_equal(event->result, "OK");
    if (event->type == EVENT_STEP)
        line.type = LINE_STEP;
    else if (event->type == EVENT_DEVIATION)
        line.type = LINE_DEVIATION;
    else if (event->type == EVENT_STALE_READ)
        line.type = LINE_STALE_READ;
    else if (event->type == EVENT_REQUEST && (failed || effect->len > 0))
        line.phrase = phrase = g_strdup_printf("%s %s %s: %s", event->verb, event->kind,
                                               event->name, failed ? event->result : effect->str);
    else
        return false;
    if (moments->len < MOST_EVENTS_IN_WINDOW)
        add_line(moments, record, &line);
    return true;
}

static guint add_events(GArray *moments, const RunRecord *record, Zoom zoom) {
    g_autoptr(GString) effect = g_string_new(NULL);
    guint count = 0, next_change = 0;
    for (Cause cause = 1; cause <= record->events->len; cause++) {
        const RecordedEvent *event = event_of(record, cause);
        if (!is_in(zoom, event->time))
            continue;
        g_string_truncate(effect, 0);
        for (guint i = next_change; i < record->changes->len; i++) {
            const RecordedChange *change = &g_array_index(record->changes, RecordedChange, i);
            if (change->time > event->time)
                break;
            if (change->time < event->time)
                next_change = i + 1;
            else if (change->event == cause && g_str_equal(change->name, event->name))
                g_string_append_printf(effect, "%s%s=%s", effect->len > 0 ? ", " : "",
                                       change->field, change->value);
        }
        count += add_event(moments, record, cause, effect);
    }
    return count;
}

static void clear_moment(gpointer moment) {
    g_free(((Moment *)moment)->text);
}

GArray *moments_new(const RunRecord *record, const Explanation *explanation, Zoom zoom,
                    guint *left_out) {
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    g_array_set_clear_func(moments, clear_moment);
    for (guint i = 0; explanation != NULL && i < explanation->lines->len; i++) {
        const ExplanationLine *line = &g_array_index(explanation->lines, ExplanationLine, i);
        if (is_in(zoom, line->time))
            add_line(moments, record, line);
    }
    if (zoom.mode == ZOOM_ON_WINDOW && moments->len < FEWEST_LINES_IN_WINDOW) {
        g_array_set_size(moments, 0);
        *left_out = add_events(moments, record, zoom);
        *left_out -= moments->len;
    } else {
        *left_out = moments->len - MIN(moments->len, MAX_MOMENTS);
        g_array_remove_range(moments, 0, *left_out);
    }
    return moments;
}
