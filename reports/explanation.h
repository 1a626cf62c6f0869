// A violation's clues in words, for every output that tells how it came about.
#ifndef REPORTS_EXPLANATION_H
#define REPORTS_EXPLANATION_H

#include "analysis/explain/clues.h"

typedef enum {
    LINE_STEP,
    LINE_DEVIATION, // also a process that stops or starts
    LINE_ACTION,    // what a controller or the world did
    LINE_STALE_READ,
    LINE_READ,      // one that was up to date, and decided the matter all the same
    LINE_OBSTACLE,  // a request that keeps being refused
    LINE_VIOLATION, // always the last
    LINE_TYPES
} LineType;

extern const char *const line_type_words[LINE_TYPES];

// No string is NULL.
typedef struct {
    LineType type;
    Time time;
    EventId event; // NO_EVENT for the violation
    Bearing bearing;
    const char *actor;
    const char *kind, *name;
    const char *phrase;      // short, without the actor: "sets pool worker: replicas 2 -> 3"
    const char *saw, *truth; // of a stale read
    const char *function;    // upstream's, or a script's file and line
} ExplanationLine;

typedef struct {
    const char *check, *reason;
    const char *stale_kind; // of the stale read that decided the matter; "" if there was none
    Time origin;            // the record's
    Time traced_from;       // before which it knows only of steps and deviations
    GArray *lines;          // of ExplanationLine, in order of time
    GStringChunk *strings;
} Explanation;

// `record` must have been made with KEEP_TRACE. The explanation does not refer to it.
Explanation *explanation_new(const RunRecord *record, const RecordedViolation *violation);

// Just these events, in the same words, and of no check.
Explanation *explanation_of_events(const Trace *trace, const EventId *events, size_t count);

void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

static inline const ExplanationLine *explanation_line(const Explanation *explanation, guint index) {
    return &g_array_index(explanation->lines, ExplanationLine, index);
}

#endif
