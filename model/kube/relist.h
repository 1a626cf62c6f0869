// When a process that starts in an outage has its caches at last.
#ifndef MODEL_KUBE_RELIST_H
#define MODEL_KUBE_RELIST_H

#include "model/kube/faults.h"

// A reflector's wait after its `failures`th failed list in a row, before a jitter of up to 100%.
static inline Duration relist_backoff(int32_t failures) {
    return LESSER(800 * MILLISECOND << LESSER(failures - 1, 6), 30 * SECOND);
}

// Each informer has a jitter of its own, and the slowest decides. This is the median of that time,
// for so many informers in each cluster that first listed at `began`.
Time relist_typical_end(const Faults *faults, const uint8_t informers[CLUSTER_COUNT], Time began);

#endif
