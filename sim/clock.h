// Simulated time, in whole milliseconds.
#ifndef SIM_CLOCK_H
#define SIM_CLOCK_H

#include "sim/base.h"

typedef int64_t Time; // since the start of the run
typedef int64_t Duration;

#define MILLISECOND ((Duration)1)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

// Later than any run ends (557 years), yet safe to add to another time.
#define FOREVER ((Duration)1 << 44)

// The first of `origin + period`, `origin + 2 * period` and so on that is not before `time`.
static inline Time next_tick(Time origin, Duration period, Time time) {
    return origin + GREATER((time - origin + period - 1) / period, 1) * period;
}

#endif
