// Simulated time, in whole milliseconds.
#ifndef SIM_CLOCK_H
#define SIM_CLOCK_H

#include <stdint.h>

typedef int64_t Time; // since the start of the run
typedef int64_t Duration;

#define MILLISECOND ((Duration)1)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

// Later than any run ends (557 years), yet safe to add to another time.
#define FOREVER ((Duration)1 << 44)

#endif
