#include "reports/plot/marks.h"

#include "analysis/explain/phrase.h"

static int compare_marks(gconstpointer a, gconstpointer b) {
    const Time left = ((const Mark *)a)->time, right = ((const Mark *)b)->time;
    return (left > right) - (left < right);
}

static void clear_mark(gpointer mark) {
    g_free(((Mark *)mark)->text);
}

// A step for which there are no better words stands as it was written.
static char *describe_mark(const Trace *trace, EventId id) {
    const RecordedEvent *event = trace_event(trace, id);
    g_autofree char *phrase = phrase_of_event(trace, id);
    if (event->type != EVENT_STEP || g_str_equal(phrase, event->detail))
        return g_strdup(event->detail);
    return g_strjoin(g_str_has_prefix(phrase, "for ") ? ", " : " ", actor_of_event(event), phrase,
                     NULL);
}

GArray *marks_new(const RunRecord *record) {
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_array_set_clear_func(marks, clear_mark);
    Trace trace;
    trace_init(&trace, record);
    for (EventId id = 1; id <= trace.last; id++) {
        const RecordedEvent *event = trace_event(&trace, id);
        if (event->type != EVENT_STEP && event->type != EVENT_DEVIATION)
            continue;
        const MarkType type =
            event->type == EVENT_STEP && event->lasts == 0 ? MARK_STEP : MARK_FAULT;
        const Mark mark = {event->time, event->lasts, type, event->verb, describe_mark(&trace, id),
                           event->name};
        g_array_append_val(marks, mark);
    }
    trace_clear(&trace);
    for (guint i = 0; i < record->violations->len; i++) {
        const RecordedViolation *broken = &g_array_index(record->violations, RecordedViolation, i);
        const Mark mark = {broken->time,
                           0,
                           MARK_VIOLATION,
                           broken->check,
                           g_strconcat("violates ", broken->check, NULL),
                           broken->object};
        g_array_append_val(marks, mark);
    }
    g_array_sort(marks, compare_marks);
    return marks;
}
