// The few events that led to a violation, picked from a run's trace. reports/explanation.h words
// them.
#ifndef ANALYSIS_EXPLAIN_CLUES_H
#define ANALYSIS_EXPLAIN_CLUES_H

#include "analysis/explain/trace.h"

typedef enum BYTE_SIZED {
    BEARING_NONE,
    BEARING_DETAIL,   // bookkeeping on the objects concerned
    BEARING_NEARBY,   // a change to the same pool in a decisive moment
    BEARING_HISTORY,  // a change to the objects concerned, or on the chain of causes
    BEARING_SETTING,  // a step or a deviation
    BEARING_DECISIVE, // the deciding read and what it missed and led to; the violation's own event
} Bearing;

typedef struct {
    EventId event;
    Bearing bearing;
    guint skipped; // of a reconcile: the change that was over before it looked; or NO_CHANGE

    // Of the refusal that shows an obstacle: how many like it there were, the first of them, and
    // the one before it.
    guint refusals;
    EventId first_refusal, previous_refusal;
} Clue;

typedef struct {
    GArray *items;      // of Clue, in order of time
    EventId stale_read; // the one that decided the matter, or NO_EVENT
} Clues;

// The trace's record must have been made with KEEP_TRACE.
Clues clues_find(const Trace *trace, const RecordedViolation *violation);
void clues_clear(Clues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

#endif
