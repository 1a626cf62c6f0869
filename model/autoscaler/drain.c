#include "model/autoscaler/drain.h"

#include "model/autoscaler/snapshot.h"

#define EVICTION_RETRY_TIME (10 * SECOND)
#define DISAPPEARANCE_POLL (5 * SECOND)
#define EVICTION_HEADROOM (30 * SECOND)

typedef struct {
    Name name;
    const PodShape *shape;
} DrainedPod;

typedef struct {
    Autoscaler *autoscaler;
    DrainedPod *pods;
    size_t count;
    Time retry_until;
    bool refused; // for a pod of no DaemonSet
} Evictions;

// 0 for no limit, and then the drain waits for the headroom alone.
static Duration longest_grace_period(const Process *process) {
    return LESSER(flag_of(process, FLAG_MAX_GRACEFUL_TERMINATION), FOREVER / SECOND) * SECOND;
}

static void evict_pod(void *context, size_t index) {
    Evictions *evictions = context;
    Process *process = &evictions->autoscaler->process;
    UPSTREAM(process, "evictPod");
    DrainedPod pod = evictions->pods[index];
    Duration grace_period = LESSER(pod.shape->grace_period, longest_grace_period(process));
    record_events(evictions->autoscaler, 1);
    do {
        ApiError error = client_evict_within(process, pod.name, grace_period);
        if (error == API_OK || error == API_NOT_FOUND)
            return;
        PROBE(process->sim, "autoscaler/eviction-is-refused");
        task_sleep(process->sim, EVICTION_RETRY_TIME);
    } while (process_now(process) < evictions->retry_until);
    evictions->refused |= !pod.shape->daemon_set;
}

// Nobody waits for a DaemonSet's pod.
static bool is_gone(Process *process, DrainedPod pod) {
    return pod.shape->daemon_set ||
           client_call(process, VERB_GET, KIND_POD, pod.name, NULL) == API_NOT_FOUND;
}

static bool are_gone(const Evictions *evictions) {
    for (size_t i = 0; i < evictions->count; i++)
        if (!is_gone(&evictions->autoscaler->process, evictions->pods[i]))
            return false;
    return true;
}

static ApiError wait_until_gone(const Evictions *evictions) {
    Process *process = &evictions->autoscaler->process;
    UPSTREAM(process, "waitPodsToDisappear");
    Time deadline = process_now(process) + EVICTION_HEADROOM + longest_grace_period(process);
    for (; process_now(process) < deadline; task_sleep(process->sim, DISAPPEARANCE_POLL))
        if (are_gone(evictions))
            return API_OK;
    for (size_t i = 0; i < evictions->count; i++) // for its report
        is_gone(process, evictions->pods[i]);
    return API_DEADLINE;
}

ApiError autoscaler_drain(Autoscaler *autoscaler, Name node) {
    Process *process = &autoscaler->process;
    MODELS("DrainNode");
    const Store *cache = lister_view(process, KIND_POD, EVERY_NAME);
    const NodeLoad *load = store_node_load(cache, node);
    Evictions evictions = {.autoscaler = autoscaler,
                           .pods = SCRATCH_ARRAY(process->sim, DrainedPod, load->count),
                           .retry_until =
                               process_now(process) + flag_of(process, FLAG_MAX_POD_EVICTION_TIME)};
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(cache, load->pods[i]);
        if (!is_expendable(process, pod))
            evictions.pods[evictions.count++] = (DrainedPod){pod->meta.name, pod->spec.shape};
    }
    task_each(process->sim, evictions.count, evict_pod, &evictions);
    return evictions.refused ? API_TOO_MANY_REQUESTS : wait_until_gone(&evictions);
}
