// kubectl's drain helper, as the drain controller sets it up.
#include "model/mco/controller.h"
#include "model/mco/ticker.h"

#define ATTEMPT_TIMEOUT (90 * SECOND)
#define REFUSAL_DELAY (5 * SECOND)

typedef struct {
    Process *process;
    const Name *pods;
    Time deadline; // noticed only between requests
    ApiError error;
} Attempt;

static ApiError wait_for_delete(const Attempt *attempt, Name pod) {
    Process *process = attempt->process;
    UPSTREAM(process, "waitForDelete");
    Ticker ticker = {process_now(process), SECOND, attempt->deadline};
    do {
        ApiError error = client_call(process, VERB_GET, KIND_POD, pod, NULL);
        if (error != API_OK)
            return ignore_not_found(error);
    } while (ticker_wait(process->sim, &ticker));
    return API_DEADLINE;
}

static ApiError evict_and_wait(const Attempt *attempt, Name pod) {
    Process *process = attempt->process;
    UPSTREAM(process, "evictPods");
    bool old_kubectl = is_on(process, SWITCH_KUBECTL_RETRY_DELAY);
    while (process_now(process) < attempt->deadline) {
        ApiError error = client_evict(process, pod);
        if (error == API_OK)
            return wait_for_delete(attempt, pod);
        if (error != API_TOO_MANY_REQUESTS)
            return ignore_not_found(error);
        PROBE(process->sim, "mco/eviction-is-refused");
        if (old_kubectl || is_on(process, SWITCH_EVICTION_RETRY_DELAY))
            task_sleep(process->sim, REFUSAL_DELAY);
        if (!old_kubectl)
            client_call(process, VERB_GET, KIND_POD, pod, NULL);
    }
    return API_DEADLINE;
}

static void evict_one(void *context, size_t index) {
    Attempt *attempt = context;
    ApiError error = evict_and_wait(attempt, attempt->pods[index]);
    if (error != API_OK)
        attempt->error = error;
}

// Lists once, so pods that arrive later are missed. A DaemonSet's pod is spared once its owner has
// been looked up.
static ApiError list_pods(Process *process, Name node, const Name **list, size_t *count) {
    UPSTREAM(process, "GetPodsForDeletion");
    ApiError error = client_list(process, KIND_POD, NAME_ANY);
    if (error != API_OK)
        return error;
    const NodeLoad *load = store_node_load(client_answer(process), node);
    size_t listed = load->count;
    Name *pods = SCRATCH_ARRAY(process->sim, Name, listed);
    for (size_t i = 0; i < listed; i++)
        pods[i] = load->pods[i];
    for (size_t i = 0; i < listed; i++) {
        if (!is_daemon_set_pod(process->spec, pods[i]))
            pods[(*count)++] = pods[i];
        else if (client_call(process, VERB_GET, KIND_WORKLOAD, name_of_owner(pods[i]), NULL) !=
                 API_OK)
            error = API_OTHER;
    }
    *list = pods;
    return error;
}

ApiError kubectl_drain(Process *process, Name node) {
    UPSTREAM(process, "RunNodeDrain");
    Attempt attempt = {.process = process};
    size_t count = 0;
    ApiError error = list_pods(process, node, &attempt.pods, &count);
    if (error != API_OK || count == 0)
        return error;
    error = client_discover(process);
    if (error != API_OK)
        return error;
    attempt.deadline = process_now(process) + ATTEMPT_TIMEOUT;
    task_each(process->sim, count, evict_one, &attempt);
    return attempt.error;
}
