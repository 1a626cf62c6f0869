#include "model/kube/relist.h"

enum { SAMPLES = 31 };

static Time first_list_from(Time outage_end, Time began, Rng *jitter) {
    // For speed: after an hour at the longest back-off, the start no longer shows.
    Time time = GREATER(began, outage_end - HOUR);
    for (int32_t failures = 1; time < outage_end; failures++) {
        Duration backoff = relist_backoff(failures);
        time += backoff + (Duration)rng_below(jitter, (uint64_t)backoff);
    }
    return time;
}

Time relist_typical_end(const Faults *faults, const uint8_t informers[CLUSTER_COUNT], Time began) {
    Rng jitter = {0}; // the same in every run
    Time ends[SAMPLES];
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        Time slowest = began;
        for (ClusterId cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
            for (uint8_t i = 0; i < informers[cluster]; i++) {
                Time end = first_list_from(faults->outage_until[cluster], began, &jitter);
                slowest = GREATER(slowest, end);
            }
        }
        size_t place = sample;
        for (; place > 0 && ends[place - 1] > slowest; place--)
            ends[place] = ends[place - 1];
        ends[place] = slowest;
    }
    return ends[SAMPLES / 2];
}
