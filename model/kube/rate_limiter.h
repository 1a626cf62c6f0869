// A token bucket, as in golang.org/x/time/rate.
#ifndef MODEL_KUBE_RATE_LIMITER_H
#define MODEL_KUBE_RATE_LIMITER_H

#include "sim/base.h"
#include "sim/clock.h"

// In microseconds, so that rates need not divide 1,000.
typedef struct {
    int64_t interval; // between tokens
    int64_t slack;    // what the burst is worth
    int64_t full_at;  // when every token taken so far is back
} RateLimiter;

static inline RateLimiter rate_limiter(int64_t per_second, int64_t burst) {
    int64_t interval = 1000000 / per_second;
    return (RateLimiter){.interval = interval, .slack = interval * (burst - 1)};
}

// When a token asked for now could be used.
static inline Time rate_limiter_next(const RateLimiter *limiter, Time now) {
    int64_t free_at = limiter->full_at - limiter->slack;
    return free_at <= now * 1000 ? now : (free_at + 999) / 1000;
}

// The same, taking the token.
static inline Time rate_limiter_take(RateLimiter *limiter, Time now) {
    Time usable = rate_limiter_next(limiter, now);
    limiter->full_at = GREATER(limiter->full_at, now * 1000) + limiter->interval;
    return usable;
}

#endif
