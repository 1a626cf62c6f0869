// Draws deviations for a surveyed run, favouring the moments when something is happening.
#ifndef SIM_SEARCH_AIM_H
#define SIM_SEARCH_AIM_H

#include "sim/search/survey.h"

// A zeroed Aim is ready for use.
typedef struct {
    bool is_thrifty; // each stretch of a long run gets an equal share of CPU time, not of schedules
    Survey survey;
    uint64_t *totals; // for each target, the weights up to and including its own
    size_t capacity;
    size_t *windows; // the targets that are windows
    size_t window_count;
    size_t deviation_count; // of the surveyed schedule, windows and inventions aside
} Aim;

// Surveys a run, and notes its features in `novelty`, which may be NULL.
void aim_prepare_noting(Aim *aim, Subject *subject, const Schedule *schedule, Novelty *novelty);

static inline void aim_prepare(Aim *aim, Subject *subject, const Schedule *schedule) {
    aim_prepare_noting(aim, subject, schedule, NULL);
}

void aim_clear(Aim *aim);

// Three fractions of 2^64 that settle a deviation: its target, its sort and its size.
typedef struct {
    uint64_t target, sort, size;
} Draw;

static inline Draw draw_at_random(Rng *rng) {
    uint64_t target = rng_next(rng), sort = rng_next(rng);
    return (Draw){target, sort, rng_next(rng)};
}

// The nth of a sequence that covers all possibilities evenly, with neither the gaps nor the repeats
// of chance. It steps by the golden ratio and the roots of 2 and 3, since any two of the three
// fractions must be even too: a sort without a size ignores the third.
static inline Draw draw_evenly(uint64_t seed, uint64_t n) {
    Draw start = draw_at_random(&(Rng){seed});
    return (Draw){start.target + n * 0x9E3779B97F4A7C15U, start.sort + n * 0x6A09E667F3BCC909U,
                  start.size + n * 0xBB67AE8584CAA73BU};
}

// These change a schedule that began as the surveyed one. They do nothing without a target.
void aim_add_deviation(const Aim *aim, Draw draw, Schedule *schedule);
void aim_move_windows(const Aim *aim, Rng *rng, Schedule *schedule);

#endif
