// Go's time.Ticker, on which wait.PollUntilContextTimeout runs.
#ifndef MODEL_MCO_TICKER_H
#define MODEL_MCO_TICKER_H

#include "sim/task.h"

typedef struct {
    Time last; // the latest tick that was taken; at first, when it started
    Duration period;
    Time deadline;
} Ticker;

// Waits for a tick, and takes at once one that has passed. Returns false at the deadline.
static inline bool ticker_wait(Sim *sim, Ticker *ticker) {
    ticker->last += GREATER((sim->now - ticker->last) / ticker->period, 1) * ticker->period;
    Time wake = LESSER(ticker->last, ticker->deadline);
    if (wake > sim->now)
        task_sleep_until(sim, wake, TURN_WORKER);
    return sim->now < ticker->deadline;
}

#endif
