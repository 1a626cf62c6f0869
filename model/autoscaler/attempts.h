// What the provider's generations share: their victims, the pace of their retries, and the
// rollout guard.
#ifndef MODEL_AUTOSCALER_ATTEMPTS_H
#define MODEL_AUTOSCALER_ATTEMPTS_H

#include "model/autoscaler/state.h"

#define RETRY_INTERVAL (5 * SECOND)
#define RETRY_TIMEOUT MINUTE

// Machines of one pool that are to go.
typedef struct {
    Name *machines; // the provider may reorder and overwrite them
    size_t count;
    const Node *node; // of the only machine; NULL if they are unregistered
} Victims;

// McmManager.retry. If the attempt failed, waits for the next tick since `began`; returns whether
// to try again.
static inline bool should_retry(Process *process, Time began, ApiError error) {
    if (error == API_OK)
        return false;
    Duration tick = ((process_now(process) - began) / RETRY_INTERVAL + 1) * RETRY_INTERVAL;
    task_sleep_until(process->sim, began + LESSER(tick, RETRY_TIMEOUT), TURN_WORKER);
    return tick < RETRY_TIMEOUT;
}

// The opposite of isRollingUpdateFinished.
static inline bool is_rolling_out(const Pool *pool) {
    Progress progress = pool->status.progress;
    return progress != PROGRESS_ABSENT && progress != PROGRESS_SET_AVAILABLE &&
           progress != PROGRESS_PAUSED;
}

#endif
