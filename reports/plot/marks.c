#include "reports/plot/marks.h"

#include "reports/format/clock.h"
#include "reports/phrase.h"

static int compare_marks(gconstpointer a, gconstpointer b) {
    const Time left = ((const Mark *)a)->time, right = ((const Mark *)b)->time;
    return (left > right) - (left < right);
}

static void clear_mark(gpointer mark) {
    g_free(((Mark *)mark)->text);
}

// Watches of several kinds break together, which is one gap to the eye. Returns whether it joins.
static bool join_gap(GArray *marks, const Mark *gap) {
    guint i = marks->len;
    while (i > 0 && g_array_index(marks, Mark, i - 1).type != MARK_GAP)
        i--;
    Mark *last = i > 0 ? &g_array_index(marks, Mark, i - 1) : NULL;
    if (last == NULL || gap->time > last->time + last->lasts + SECOND)
        return false;
    last->lasts = MAX(last->lasts, gap->time + gap->lasts - last->time);
    g_free(last->text);
    last->text = g_strdup_printf("the history has gaps for %s", time_label(last->lasts).text);
    return true;
}

GArray *marks_new(const RunRecord *record) {
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_array_set_clear_func(marks, clear_mark);
    Trace trace;
    trace_init(&trace, record);
    for (guint i = 0; i < record->events->len; i++) {
        const RecordedEvent *event = &g_array_index(record->events, RecordedEvent, i);
        Mark mark = {event->time, event->lasts, MARK_FAULT, event->verb, NULL, event->name, ""};
        if (event->type == EVENT_GAP && event->lasts > 0) {
            mark.type = MARK_GAP;
            if (join_gap(marks, &mark))
                continue;
            mark.text =
                g_strdup_printf("the history has a gap of %s%s%s", time_label(event->lasts).text,
                                *event->kind != '\0' ? " in " : "", event->kind);
        } else if (event->type == EVENT_PROCESS && run_record_is_history(record)) {
            mark.text = g_strdup_printf("%s is %s", event->process, event->verb);
        } else if (event->type == EVENT_STEP || event->type == EVENT_DEVIATION) {
            mark.type = event->type == EVENT_STEP && event->lasts == 0 ? MARK_STEP : MARK_FAULT;
            mark.text = sentence_of_event(&trace, i + 1);
        }
        if (mark.text != NULL)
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
                           broken->object,
                           broken->other != NULL ? broken->other : ""};
        g_array_append_val(marks, mark);
    }
    g_array_sort(marks, compare_marks);
    return marks;
}
