// Getting one pod off a node.
#include "model/mcm/provider/drain.h"

#define DELETION_POLL (5 * SECOND)
#define DELETION_BUFFER (30 * SECOND)

// All is well, and still nothing may be evicted.
static bool is_misconfigured(Process *process, const Pod *pod) {
    MODELS("isMisconfiguredPdb");
    Name name = name_of_owner(pod->meta.name);
    const Workload *workload = store_workload(lister_view(process, KIND_WORKLOAD, name), name);
    if (workload == NULL)
        return false;
    const BudgetStatus *budget = &workload->status.budget;
    return budget->expected > 0 && budget->healthy >= budget->expected && budget->allowed == 0 &&
           (budget->disrupted == 0 || !is_on(process, SWITCH_BUDGET_DISRUPTED_PODS));
}

Removal remove_pod(const Drain *drain, const Pod *pod, bool evict) {
    Process *process = drain->process;
    ApiError error = evict ? client_evict(process, pod->meta.name)
                           : client_delete(process, KIND_POD, pod->meta.name);
    if (error == API_OK || error == API_NOT_FOUND)
        return error == API_OK ? POD_REMOVED : POD_ALREADY_GONE;
    if (!evict || error != API_TOO_MANY_REQUESTS)
        return POD_ERROR;
    PROBE(process->sim, "mcm/eviction-refused");
    return is_misconfigured(process, pod) ? POD_NEVER_EVICTABLE : POD_REFUSED;
}

// Polls on a ticker, so a slow request does not shift the later ones.
static bool await_deletion(const Drain *drain, const Pod *pod) {
    Process *process = drain->process;
    UPSTREAM(process, "waitForDelete");
    Duration grace = pod->spec.shape->grace_period;
    Time tick = process_now(process);
    Time deadline = LESSER(tick + LESSER(grace, drain->timeout) + DELETION_BUFFER,
                           process->sim->task->scope.deadline);
    for (;;) {
        ApiError error = client_call(process, VERB_GET, KIND_POD, pod->meta.name, NULL);
        if (error != API_OK && error != API_NOT_FOUND)
            PROBE(process->sim, "mcm/evicted-pod-unreadable");
        if (read_says_pod_is_gone(error))
            return true;
        tick += DELETION_POLL * GREATER((process_now(process) - tick) / DELETION_POLL, 1);
        task_sleep_until(process->sim, LESSER(tick, deadline), TURN_WORKER);
        if (process_now(process) >= deadline)
            return false;
    }
}

// When its retries are used up, the pod is deleted whatever its budget says.
bool evict_plain_pod(const Drain *drain, const Pod *pod) {
    UPSTREAM(drain->process, "evictPodWithoutPVInternal");
    for (int64_t tries = 0;; tries++) {
        Removal removal = remove_pod(drain, pod, !drain->force && tries < drain->max_evict_retries);
        if (removal == POD_REMOVED)
            return drain->force || await_deletion(drain, pod);
        if (removal != POD_REFUSED)
            return removal == POD_ALREADY_GONE;
        task_sleep(drain->process->sim, EVICTION_RETRY_INTERVAL);
    }
}
