// A recorded run, indexed for the questions that an explanation asks.
#ifndef ANALYSIS_EXPLAIN_TRACE_H
#define ANALYSIS_EXPLAIN_TRACE_H

#include "runner/record.h"

#define NO_CHANGE G_MAXUINT

typedef struct {
    guint first_change; // an index, or NO_CHANGE
    EventId reconcile;  // of which it is a part; the first event of any other piece of work
    EventId next_in_reconcile;
} EventLinks;

typedef struct {
    const RunRecord *record;
    EventId last;
    EventLinks *links;   // by EventId
    guint *next_change;  // for each change, the next one of the same event
    Duration watch_time; // how long the fastest change took to reach a cache
} Trace;

void trace_init(Trace *trace, const RunRecord *record);
void trace_clear(Trace *trace);

static inline const RecordedEvent *trace_event(const Trace *trace, EventId event) {
    return &g_array_index(trace->record->events, RecordedEvent, event - 1);
}

static inline const RecordedChange *trace_change(const Trace *trace, guint index) {
    return &g_array_index(trace->record->changes, RecordedChange, index);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared
#define FOR_EACH_CHANGE(index, trace, event)                                                       \
    for (guint index = (trace)->links[event].first_change; index != NO_CHANGE;                     \
         index = (trace)->next_change[index])

// NOLINTEND(bugprone-macro-parentheses)

// The field's value before a change; NULL if it had its default, or got its value very long before.
const char *trace_old_value(const Trace *trace, guint change);

// Whether the event is a request that asks for a change, and whether it is one that failed.
bool event_is_write(const RecordedEvent *event);
bool event_failed(const RecordedEvent *event);

typedef enum {
    WEIGHT_NONE,  // it follows from other changes, as a status count does
    WEIGHT_MINOR, // bookkeeping, such as the next step of a deletion
    WEIGHT_MAJOR,
} Weight;

Weight change_weight(const RecordedChange *change);
Weight trace_heaviest_change(const Trace *trace, EventId event);
Weight event_weight(const Trace *trace, EventId event);

typedef struct {
    EventId event;
    bool late; // it took longer than is usual to reach the cache
} MissedWrite;

// Of MissedWrite: the changes that a stale read's cache was still waiting for.
GArray *trace_missed_writes(const Trace *trace, EventId stale_read);

#endif
