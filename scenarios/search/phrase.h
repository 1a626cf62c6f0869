// Says in a maintainer's words what an event did.
#ifndef SCENARIOS_SEARCH_PHRASE_H
#define SCENARIOS_SEARCH_PHRASE_H

#include "scenarios/search/trace.h"

typedef enum {
    WEIGHT_NONE,  // it follows from other changes, as a status count does
    WEIGHT_MINOR, // bookkeeping, such as the next step of a deletion
    WEIGHT_MAJOR,
} Weight;

Weight change_weight(const RecordedChange *change);

// "creates machine worker-4", for the caller to free.
char *phrase_of_event(const Trace *trace, Cause event);

#endif
