// Pods with volumes leave one at a time: each volume must detach, and gets some time to attach
// elsewhere, before the next pod is evicted.
#include <string.h>

#include "model/mcm/provider/attachments.h"
#include "model/mcm/provider/drain.h"

#define DETACH_POLL (5 * SECOND)

typedef struct {
    const Drain *drain;
    Pod *pods; // still to go
    size_t count;
    bool failed;
    bool abandoned; // the drain's time is up or the node is gone
} Round;

static Name volume_of(const Pod *pod) {
    return (Name){pod->meta.name.owner, pod->spec.volume};
}

static Time within_drain(const Process *process, Duration timeout) {
    return LESSER(process_now(process) + timeout, process->sim->task->scope.deadline);
}

static ApiError await_detach(const Drain *drain, const Pod *pod) {
    Process *process = drain->process;
    UPSTREAM(process, "waitForDetach");
    Duration grace = pod->spec.shape->grace_period;
    for (Time deadline = within_drain(process, grace + flag_of(process, FLAG_PV_DETACH_TIMEOUT));
         process_now(process) < deadline; task_sleep(process->sim, DETACH_POLL)) {
        ApiError error = client_call(process, VERB_GET, KIND_NODE, drain->node, NULL);
        const Volume *volume =
            store_volume(client_answer(process), volume_of(pod)); // volumesAttached
        if (error != API_OK || volume == NULL || !name_equal(volume->status.node, drain->node))
            return error;
    }
    return API_DEADLINE;
}

// Returns whether to try the pod again.
static bool move_pod(Round *round, const Pod *pod, bool evict, AttachmentWorker *worker) {
    const Drain *drain = round->drain;
    Process *process = drain->process;
    Removal removal = remove_pod(drain, pod, evict);
    if (removal != POD_REMOVED) {
        round->failed |= removal == POD_NEVER_EVICTABLE;
        return removal == POD_REFUSED || removal == POD_ERROR;
    }
    ApiError error = await_detach(drain, pod);
    if (error == API_OK)
        attachments_await(process, worker,
                          within_drain(process, flag_of(process, FLAG_PV_REATTACH_TIMEOUT)));
    round->abandoned = error == API_NOT_FOUND;
    round->failed |= error != API_OK && error != API_NOT_FOUND;
    return false;
}

// Leaves in the round the pods that are still to go. Giving up counts the current one as done.
static void run_round(Round *round, bool evict) {
    Process *process = round->drain->process;
    UPSTREAM(process, "evictPodsWithPVInternal");
    size_t refused = 0, next = 0;
    while (next < round->count && !round->abandoned) {
        const Pod *pod = &round->pods[next++];
        round->abandoned = process_now(process) >= process->sim->task->scope.deadline;
        if (round->abandoned)
            break;
        AttachmentWorker worker;
        attachments_listen(&provider_of(process)->attachment_workers, &worker, volume_of(pod),
                           round->drain->node);
        if (move_pod(round, pod, evict, &worker))
            round->pods[refused++] = *pod;
        attachments_stop_listening(&worker);
    }
    round->count = round->abandoned ? refused + round->count - next : 0;
    for (size_t i = 0; i < refused && !round->abandoned; i++) {
        ApiError error = client_call(process, VERB_GET, KIND_POD, round->pods[i].meta.name, NULL);
        if (!read_says_pod_is_gone(error))
            round->pods[round->count++] = round->pods[i];
    }
}

// They come from the lister in the order of a Go map. A schedule may send any of them to the back.
static void shuffle(Process *process, Pod *pods, size_t count) {
    for (size_t asked = 0, place = 0; count > 1 && asked < count; asked++) {
        Pod pod = pods[place];
        if (!process_breaks_tie(process, KIND_POD, pod.meta.name)) {
            place++;
            continue;
        }
        memmove(&pods[place], &pods[place + 1], (count - place - 1) * sizeof pod);
        pods[count - 1] = pod;
    }
}

static ApiError sort_by_priority(Pod *pods, size_t count) {
    MODELS("sortPodsByPriority");
    for (size_t i = 1; i < count; i++) {
        Pod moved = pods[i];
        size_t place = i;
        for (; place > 0 && pods[place - 1].spec.shape->priority < moved.spec.shape->priority;
             place--)
            pods[place] = pods[place - 1];
        pods[place] = moved;
    }
    return API_OK;
}

// With no retries at all upstream waits for ever; we delete the pods.
bool evict_pods_with_volumes(const Drain *drain, Pod *pods, size_t count) {
    Process *process = drain->process;
    UPSTREAM(process, "evictPodsWithPv");
    shuffle(process, pods, count);
    Pods sorted = {pods, count};
    if (HOOKED(process, HOOK_POD_ORDER, sort_by_priority(pods, count), NULL, .pods = &sorted) !=
        API_OK)
        return false;
    Round round = {drain, sorted.items, sorted.count, false, false};
    for (int64_t tries = 0; tries < drain->max_evict_retries; tries++) {
        run_round(&round, true);
        if (round.abandoned || round.count == 0)
            return !round.failed;
        task_sleep(process->sim, EVICTION_RETRY_INTERVAL);
    }
    // Upstream overlooks it if this round gives up, and takes each pod that is left for an error.
    PROBE(process->sim, "mcm/volume-pods-out-of-retries");
    run_round(&round, false);
    return !round.failed && round.count == 0;
}
