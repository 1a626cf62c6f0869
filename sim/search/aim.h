// Draws deviations for a surveyed run, favouring the moments when something is happening.
#ifndef SIM_SEARCH_AIM_H
#define SIM_SEARCH_AIM_H

#include "sim/search/survey.h"

// A zeroed Aim is ready for use.
typedef struct {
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
// of chance. It steps by powers of the root of x^4 = x + 1, which are far from any ratio.
static inline Draw draw_evenly(uint64_t seed, uint64_t n) {
    Draw start = draw_at_random(&(Rng){seed});
    return (Draw){start.target + n * 0xD1B54A32D192ED03U, start.sort + n * 0xABC98388FB8FAC03U,
                  start.size + n * 0x8CB92BA72F3D8DD7U};
}

// These change a schedule that began as the surveyed one. They do nothing without a target.
void aim_add_deviation(const Aim *aim, Draw draw, Schedule *schedule);
void aim_move_windows(const Aim *aim, Rng *rng, Schedule *schedule);

#endif
