// Makes a schedule as short and as mild as it can be while it still shows a cause. Past the
// subject's deadline, each of these leaves what it has.
#ifndef SIM_SEARCH_SHRINK_H
#define SIM_SEARCH_SHRINK_H

#include "sim/search/tally.h"

// Whether the run shows the cause, with every deviation taking effect.
bool schedule_reproduces(Subject *subject, const Schedule *schedule, Cause cause);

// The schedule must reproduce the cause. Afterwards no single deviation can go, and each amount is
// the least round one that works, if any does.
void schedule_shrink(Subject *subject, Schedule *schedule, Cause cause);

// Fits a schedule to a changed subject, in which its deviations may have other objects to hit.
// `times` says when each took effect before, as from schedule_date. Returns false, and leaves the
// schedule alone, if no nearby targets of the same classes reproduce the cause.
// The first deviation gets `tries` targets, and each later one half as many.
bool schedule_transplant_widely(Subject *subject, Schedule *schedule, const Time *times,
                                Cause cause, size_t tries);

enum { TRANSPLANT_TRIES = 8 };

static inline bool schedule_transplant(Subject *subject, Schedule *schedule, const Time *times,
                                       Cause cause) {
    return schedule_transplant_widely(subject, schedule, times, cause, TRANSPLANT_TRIES);
}

// A shrunk delay only just works, so another subject may need a longer one. Windows stay as they
// are. Returns whether any grew.
bool schedule_lengthen(const Subject *subject, Schedule *schedule);

// Most schedules carry deviations that play no part. This shrinks a cause's routes, and returns an
// array of the Routes that no other accounts for: at least one, and at most `most`.
GArray *routes_shrink(Subject *subject, const CauseTally *tally, size_t most);

#endif
