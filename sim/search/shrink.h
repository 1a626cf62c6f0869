// Makes a schedule as short and as mild as it can be while it still shows a symptom.
#ifndef SIM_SEARCH_SHRINK_H
#define SIM_SEARCH_SHRINK_H

#include "sim/search/subject.h"

// Whether the run shows the symptom, with every deviation taking effect.
bool schedule_reproduces(Subject *subject, const Schedule *schedule, Symptom symptom);

// The schedule must reproduce the symptom. Afterwards no single deviation can go, and each amount
// is the least round one that works, if any does.
void schedule_shrink(Subject *subject, Schedule *schedule, Symptom symptom);

// Fits a schedule to a changed subject, in which its deviations may have other objects to hit.
// `times` says when each took effect before. Returns false, and leaves the schedule alone, if no
// nearby targets of the same classes reproduce the symptom.
bool schedule_transplant(Subject *subject, Schedule *schedule, const Time *times, Symptom symptom);

#endif
