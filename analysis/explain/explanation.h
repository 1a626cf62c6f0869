// The few events that led to a violation, picked from a run's trace.
#ifndef ANALYSIS_EXPLAIN_EXPLANATION_H
#define ANALYSIS_EXPLAIN_EXPLANATION_H

#include "analysis/explain/trace.h"

typedef enum {
    LINE_STEP,
    LINE_DEVIATION, // also a process that stops or starts
    LINE_ACTION,    // what a controller or the world did
    LINE_STALE_READ,
    LINE_VIOLATION, // always the last
} LineType;

// No string is NULL.
typedef struct {
    LineType type;
    Time time;
    EventId event; // NO_EVENT for the violation
    const char *actor;
    const char *kind, *name;
    const char *phrase;      // short, without the actor: "sets pool worker: replicas 2 -> 3"
    const char *saw, *truth; // of a stale read
    const char *function;    // upstream's
} ExplanationLine;

typedef struct {
    const char *check;
    const char *stale_kind; // of the stale read that decided the matter; "" if there was none
    GArray *lines;          // of ExplanationLine, in order of time
    GStringChunk *strings;
} Explanation;

// `record` must have been made with KEEP_TRACE. The explanation does not refer to it.
Explanation *explanation_new(const RunRecord *record, const RecordedViolation *violation);

// Just these events, in the same words, and of no check.
Explanation *explanation_of_events(const Trace *trace, const EventId *events, size_t count);

void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

#endif
