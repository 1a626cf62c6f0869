// Says in a maintainer's words what an event did.
#ifndef ANALYSIS_EXPLAIN_PHRASE_H
#define ANALYSIS_EXPLAIN_PHRASE_H

#include "analysis/explain/trace.h"

typedef enum {
    WEIGHT_NONE,  // it follows from other changes, as a status count does
    WEIGHT_MINOR, // bookkeeping, such as the next step of a deletion
    WEIGHT_MAJOR,
} Weight;

Weight event_weight(const Trace *trace, EventId event);

// Who a reader would say did it: a step that stands for the autoscaler is the autoscaler's.
const char *actor_of_event(const RecordedEvent *event);

// These are for the caller to free. "creates machine worker-4", without the actor.
char *phrase_of_event(const Trace *trace, EventId event);

// Of a list such as "exists=true, preserve=": "present, preserve=none".
char *phrase_of_fields(const char *fields);

#endif
