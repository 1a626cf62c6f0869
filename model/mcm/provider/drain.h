// One attempt to drain a node. Deletion, in-place update and preservation all use it.
//
// An attempt closes the node once and lists its pods once, from the cache. It never looks again.
#ifndef MODEL_MCM_PROVIDER_DRAIN_H
#define MODEL_MCM_PROVIDER_DRAIN_H

#include "model/mcm/provider/provider.h"

#define EVICTION_RETRY_INTERVAL (20 * SECOND)

typedef struct {
    Process *process;
    Name node;
    Duration timeout;
    int64_t max_evict_retries;
    bool force; // delete pods outright, and do not wait for them
    Pod *pods;  // those without a volume first
    size_t pod_count;
    size_t plain_count;
    bool failed;
} Drain;

// The words of HOOK_CLOSE_NODE.
typedef enum { CLOSE_BY_CORDON, CLOSE_BY_PRESERVED_TAINT } Closing;

// `since` is when the drain timeout began, or NO_STAMP; `force_label` is the flow's own label.
Drain plan_drain(Process *process, const Machine *machine, Stamp since, bool force_label);
ApiError run_drain(Drain *drain, Closing closing);

// What the policy makes of upstream's way of closing this machine's node.
Closing choose_closing(Process *process, const Machine *machine, Closing upstream);

typedef enum { POD_REMOVED, POD_ALREADY_GONE, POD_REFUSED, POD_NEVER_EVICTABLE, POD_ERROR } Removal;

// client-go returns an empty pod with any error, and upstream takes its other UID for a
// successor's.
static inline bool read_says_pod_is_gone(ApiError error) {
    return error != API_OK;
}

// evict.c
Removal remove_pod(const Drain *drain, const Pod *pod, bool evict);
bool evict_plain_pod(const Drain *drain, const Pod *pod);

// evict_volumes.c
bool evict_pods_with_volumes(const Drain *drain, Pod *pods, size_t count);

#endif
