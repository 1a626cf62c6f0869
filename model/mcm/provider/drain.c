#include "model/mcm/provider/drain.h"

#include "model/mcm/nodeops.h"

#define BROKEN_NODE_PATIENCE (5 * MINUTE)
#define FORCED_TIMEOUT MINUTE
enum { EVICTION_DISCOVERIES = 3 };

// By the Machine's copy of the conditions, which stops following the node once it is Terminating.
static bool is_long_broken(const Process *process, const Conditions *conditions) {
    ConditionStatus ready = condition_status(conditions, CONDITION_READY);
    ConditionStatus readonly = condition_status(conditions, CONDITION_READONLY_FILESYSTEM);
    return (ready != STATUS_ABSENT && ready != STATUS_TRUE &&
            process_since(process, conditions->ready_since) > BROKEN_NODE_PATIENCE) ||
           (readonly != STATUS_ABSENT && readonly != STATUS_FALSE &&
            process_since(process, conditions->readonly_since) > BROKEN_NODE_PATIENCE);
}

// What drainNode, drainNodeForInPlace and drainPreservedNode each begin with.
Drain plan_drain(Process *process, const Machine *machine, Stamp since, bool force_label) {
    const MachineConfig *config = machine->spec.config;
    Duration timeout = policy_effective(process->policy, config->drain_timeout, FLAG_DRAIN_TIMEOUT);
    int64_t retries =
        policy_effective(process->policy, config->max_evict_retries, FLAG_MAX_EVICT_RETRIES);
    bool out_of_time =
        force_label || (since != NO_STAMP && process_since(process, since) > timeout);
    if (out_of_time)
        PROBE(process->sim, "mcm/drain-forced");
    return (Drain){
        .process = process,
        .node = machine->meta.name,
        .timeout = out_of_time ? FORCED_TIMEOUT : timeout,
        .max_evict_retries = LESSER(retries, timeout / EVICTION_RETRY_INTERVAL),
        .force = out_of_time || is_long_broken(process, &machine->status.conditions),
    };
}

Closing choose_closing(Process *process, const Machine *machine, Closing upstream) {
    Answer answer = decide(process, DECIDE_CLOSE_NODE, &machine->meta);
    if (answer == ANSWER_NONE)
        return upstream;
    return answer == ANSWER_TAINT ? CLOSE_BY_PRESERVED_TAINT : CLOSE_BY_CORDON;
}

// Before #1119 this was RunCordonOrUncordon, which took any failed read for a deleted node.
static ApiError cordon(Process *process, Name name) {
    UPSTREAM(process, "cordonNode");
    Node node;
    ApiError error = client_get(process, name, &node);
    if (error != API_OK)
        return error == API_NOT_FOUND || !is_on(process, SWITCH_CORDON_MUST_SUCCEED) ? API_OK
                                                                                     : error;
    if (node.spec.unschedulable)
        return API_OK;
    node.spec.unschedulable = true;
    return client_update(process, &node);
}

static ApiError close_node(const Drain *drain, Closing closing) {
    if (closing == CLOSE_BY_PRESERVED_TAINT)
        return node_add_taint(drain->process, drain->node, TAINT_PRESERVED);
    if (closing == CLOSE_BY_DRAINING_TAINT)
        return node_add_taint(drain->process, drain->node, TAINT_DRAINING);
    return cordon(drain->process, drain->node);
}

static void add_pods(Drain *drain, const Store *view, bool with_volume) {
    Process *process = drain->process;
    const NodeLoad *load = store_node_load(view, drain->node);
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(view, load->pods[i]);
        if (!is_daemon_set_pod(process->spec, pod->meta.name) &&
            (pod->spec.volume != 0 && !drain->force) == with_volume)
            drain->pods[drain->pod_count++] = *pod;
    }
}

static ApiError list_pods(Drain *drain) {
    Process *process = drain->process;
    UPSTREAM(process, "getPodsForDeletion");
    bool live = is_on(process, SWITCH_LIST_PODS_LIVE);
    if (live && client_list(process, KIND_POD, NAME_ANY) != API_OK)
        return API_OTHER;
    const Store *view = live ? client_answer(process) : lister_view(process, KIND_POD, EVERY_NAME);
    drain->pods = SCRATCH_ARRAY(process->sim, Pod, store_node_load(view, drain->node)->count);
    add_pods(drain, view, false);
    drain->plain_count = drain->pod_count;
    add_pods(drain, view, true);
    return API_OK;
}

// Each plain pod has a task of its own; those with volumes share the last.
static void evict(void *context, size_t index) {
    Drain *drain = context;
    bool done = index < drain->plain_count
                    ? evict_plain_pod(drain, &drain->pods[index])
                    : evict_pods_with_volumes(drain, &drain->pods[index], drain->pod_count - index);
    drain->failed |= !done;
}

static bool is_complete(const Drain *drain) {
    const Node *node = store_node(lister_view(drain->process, KIND_NODE, drain->node), drain->node);
    return !drain->failed && (node == NULL || decide_whether(drain->process, DECIDE_DRAIN_COMPLETE,
                                                             &node->meta, true));
}

ApiError run_drain(Drain *drain, Closing closing) {
    Process *process = drain->process;
    ApiError error = close_node(drain, closing);
    if (error != API_OK && error != API_NOT_FOUND)
        return error;
    UPSTREAM(process, "RunDrain");
    Time deadline = process_now(process) + drain->timeout;
    if (list_pods(drain) != API_OK)
        return API_OTHER;
    for (int i = 0; drain->pod_count > 0 && i < EVICTION_DISCOVERIES; i++) // SupportEviction
        if (client_discover(process) != API_OK)
            return API_OTHER;
    TaskScope *scope = &process->sim->task->scope;
    scope->deadline = deadline;
    task_each(process->sim, drain->plain_count + (drain->pod_count > drain->plain_count), evict,
              drain);
    scope->deadline = FOREVER;
    if (drain->failed)
        PROBE(process->sim, "mcm/drain-attempt-fails");
    return is_complete(drain) ? API_OK : API_OTHER;
}
