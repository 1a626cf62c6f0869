// Writes inventions (moves.h) into a case, as the steps and settings of an ordinary scenario.
#ifndef ANALYSIS_SEARCH_STORY_H
#define ANALYSIS_SEARCH_STORY_H

#include "analysis/search/moves.h"

// Whole steps, or one map of settings; in a list, for the caller to free.
Doc *invention_document(const Case *c, const Deviation *invention);

// The map of the case's document that a setting goes into, or NULL.
const Doc *setting_place(const Doc *document, const Deviation *invention);

// Gives its nth option the value before the present one. Returns false if there is no such option,
// and leaves one alone that has its first value.
bool invention_lower_option(Deviation *invention, unsigned n);

// The document's `steps`, made a list if it was one value or none.
Doc *story_steps(Doc *document);

// For each new step, the index of its invention.
typedef struct {
    uint8_t of[2 * SCHEDULE_CAPACITY];
} StepOrigins;

// The case's document with the schedule's inventions, for the caller to free. The new steps follow
// the case's own, in order of time.
Doc *story_document(const Case *c, const Schedule *schedule, StepOrigins *origins);

// The same, loaded; NULL if it is no valid scenario. Only its case can name the pods of an invented
// workload.
Scenario *story_scenario(const Case *c, const Schedule *schedule);

// The same document, with the other deviations as its `schedule:`.
Doc *story_with_schedule(const Case *c, const Schedule *schedule);

#endif
