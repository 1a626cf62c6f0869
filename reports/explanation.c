#include "reports/explanation.h"

#include "reports/phrase.h"

const char *const line_type_words[LINE_TYPES] = {"step", "deviation", "action",   "stale-read",
                                                 "read", "obstacle",  "violation"};

static const char *keep(Explanation *explanation, const char *text) {
    return g_string_chunk_insert_const(explanation->strings, text != NULL ? text : "");
}

static LineType type_of(const RecordedEvent *event, const Clue *clue) {
    switch (event->type) {
    case EVENT_STEP:
        return LINE_STEP;
    case EVENT_DEVIATION:
    case EVENT_PROCESS:
        return LINE_DEVIATION;
    case EVENT_STALE_READ:
        return LINE_STALE_READ;
    case EVENT_NOT_FOUND:
    case EVENT_RECONCILE:
        return LINE_READ;
    default:
        return clue->refusals > 0 ? LINE_OBSTACLE : LINE_ACTION;
    }
}

static void add_line(Explanation *explanation, const Trace *trace, const Clue *clue) {
    const RecordedEvent *event = trace_event(trace, clue->event);
    const bool stale = event->type == EVENT_STALE_READ;
    g_autofree char *phrase = phrase_of_clue(trace, clue);
    const ExplanationLine line = {
        .type = type_of(event, clue),
        .time = event->time,
        .event = clue->event,
        .bearing = clue->bearing,
        .actor = keep(explanation, actor_of_event(event)),
        .kind = keep(explanation, event->kind),
        .name = keep(explanation, *event->node != '\0' ? event->node : event->name),
        .phrase = keep(explanation, phrase),
        .saw = keep(explanation, stale ? event->detail : ""),
        .truth = keep(explanation, stale ? event->result : ""),
        .function = keep(explanation, event->function)};
    g_array_append_val(explanation->lines, line);
}

static void add_violation(Explanation *explanation, const RecordedViolation *violation) {
    const ExplanationLine line = {.type = LINE_VIOLATION,
                                  .time = violation->time,
                                  .bearing = BEARING_DECISIVE,
                                  .actor = "",
                                  .kind = keep(explanation, violation->kind),
                                  .name = keep(explanation, violation->object),
                                  .phrase = keep(explanation, violation->message),
                                  .saw = "",
                                  .truth = "",
                                  .function = ""};
    g_array_append_val(explanation->lines, line);
    explanation->check = keep(explanation, violation->check);
    explanation->reason = keep(explanation, violation->reason);
}

Explanation *explanation_of_events(const Trace *trace, const EventId *events, size_t count) {
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){"",
                                 "",
                                 "",
                                 trace->record->origin,
                                 trace->record->traced.from,
                                 g_array_new(FALSE, FALSE, sizeof(ExplanationLine)),
                                 g_string_chunk_new(1024)};
    for (size_t i = 0; i < count; i++)
        add_line(explanation, trace, &(Clue){.event = events[i], .skipped = NO_CHANGE});
    return explanation;
}

Explanation *explanation_new(const RunRecord *record, const RecordedViolation *violation) {
    Trace trace;
    trace_init(&trace, record);
    g_auto(Clues) clues = clues_find(&trace, violation);
    Explanation *explanation = explanation_of_events(&trace, NULL, 0);
    if (clues.stale_read != NO_EVENT)
        explanation->stale_kind = keep(explanation, trace_event(&trace, clues.stale_read)->kind);
    for (guint i = 0; i < clues.items->len; i++)
        add_line(explanation, &trace, &g_array_index(clues.items, Clue, i));
    add_violation(explanation, violation);
    trace_clear(&trace);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    g_array_unref(explanation->lines);
    g_string_chunk_free(explanation->strings);
    g_free(explanation);
}
