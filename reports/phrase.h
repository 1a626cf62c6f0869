// Says in a maintainer's words what an event did.
#ifndef REPORTS_PHRASE_H
#define REPORTS_PHRASE_H

#include "analysis/explain/clues.h"

// Who a reader would say did it: a step that stands for the autoscaler is the autoscaler's.
const char *actor_of_event(const RecordedEvent *event);

// These are for the caller to free. "creates machine worker-4", without the actor.
char *phrase_of_clue(const Trace *trace, const Clue *clue);

// A step or a deviation, with its actor.
char *sentence_of_event(const Trace *trace, EventId id);

#endif
