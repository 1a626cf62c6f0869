// Draws deviations for a surveyed run, favouring the moments when something is happening.
#ifndef SIM_SEARCH_AIM_H
#define SIM_SEARCH_AIM_H

#include "sim/search/survey.h"

// A zeroed Aim is ready for use.
typedef struct {
    Survey survey;
    uint64_t *totals; // for each target, the weights up to and including its own
    size_t capacity;
    size_t windows[SCHEDULE_CAPACITY / 2]; // the first targets that are windows
    size_t window_count;
    size_t deviation_count; // of the surveyed schedule, windows aside
} Aim;

void aim_prepare(Aim *aim, Subject *subject, const Schedule *schedule);
void aim_clear(Aim *aim);

// These change a schedule that began as the surveyed one. They do nothing without a target.
void aim_add_deviation(const Aim *aim, Rng *rng, Schedule *schedule);
void aim_move_windows(const Aim *aim, Rng *rng, Schedule *schedule);

#endif
