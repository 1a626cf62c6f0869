#include "model/autoscaler/drain.h"

#include "model/autoscaler/snapshot.h"

#define EVICTION_RETRY_TIME (10 * SECOND)
#define DISAPPEARANCE_POLL (5 * SECOND)
#define EVICTION_HEADROOM (30 * SECOND)

typedef struct {
    Process *process;
    Name *pods;
    size_t count;
    Time retry_until;
    bool refused; // for a pod of no DaemonSet
} Evictions;

static void evict_pod(void *context, size_t index) {
    Evictions *evictions = context;
    Process *process = evictions->process;
    UPSTREAM(process, "evictPod");
    do {
        ApiError error = client_evict(process, evictions->pods[index]);
        if (error == API_OK || error == API_NOT_FOUND)
            return;
        task_sleep(process->sim, EVICTION_RETRY_TIME);
    } while (process_now(process) < evictions->retry_until);
    evictions->refused |= !is_daemon_set_pod(process->spec, evictions->pods[index]);
}

static bool are_gone(const Evictions *evictions) {
    Process *process = evictions->process;
    for (size_t i = 0; i < evictions->count; i++)
        if (!is_daemon_set_pod(process->spec, evictions->pods[i]) &&
            client_call(process, VERB_GET, KIND_POD, evictions->pods[i], NULL) != API_NOT_FOUND)
            return false;
    return true;
}

static ApiError wait_until_gone(const Evictions *evictions) {
    Process *process = evictions->process;
    UPSTREAM(process, "waitPodsToDisappear");
    Time deadline = process_now(process) + EVICTION_HEADROOM +
                    LESSER(flag_of(process, FLAG_MAX_GRACEFUL_TERMINATION), FOREVER) * SECOND;
    for (; process_now(process) < deadline; task_sleep(process->sim, DISAPPEARANCE_POLL))
        if (are_gone(evictions))
            return API_OK;
    return API_DEADLINE;
}

ApiError autoscaler_drain(Process *process, Name node) {
    const NodeLoad *load = store_node_load(lister_view(process, KIND_POD, EVERY_NAME), node);
    Evictions evictions = {.process = process,
                           .pods = SCRATCH_ARRAY(process->sim, Name, load->count),
                           .count = load->count,
                           .retry_until =
                               process_now(process) + flag_of(process, FLAG_MAX_POD_EVICTION_TIME)};
    for (size_t i = 0; i < evictions.count; i++)
        evictions.pods[i] = load->pods[i];
    task_each(process->sim, evictions.count, evict_pod, &evictions);
    return evictions.refused ? API_TOO_MANY_REQUESTS : wait_until_gone(&evictions);
}
