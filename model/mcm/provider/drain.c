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
    MODELS("getEffectiveMaxEvictRetries");
    const MachineConfig *config = machine->spec.config;
    MODELS("getEffectiveDrainTimeout");
    MODELS("NewDrainOptions");
    Duration timeout = policy_effective(process->policy, config->drain_timeout, FLAG_DRAIN_TIMEOUT);
    timeout = HOOKED(process, HOOK_DRAIN_TIMEOUT, timeout, &machine->meta);
    int64_t retries =
        policy_effective(process->policy, config->max_evict_retries, FLAG_MAX_EVICT_RETRIES);
    bool out_of_time =
        force_label || (since != NO_STAMP && process_since(process, since) > timeout);
    if (out_of_time)
        PROBE(process->sim, "mcm/drain-forced");
    bool force = out_of_time || is_long_broken(process, &machine->status.conditions);
    return (Drain){
        .process = process,
        .node = machine->meta.name,
        .timeout = out_of_time ? FORCED_TIMEOUT : timeout,
        .max_evict_retries = LESSER(retries, timeout / EVICTION_RETRY_INTERVAL),
        .force = HOOKED(process, HOOK_FORCE_DRAIN, force, &machine->meta),
    };
}

Closing choose_closing(Process *process, const Machine *machine, Closing upstream) {
    return HOOKED(process, HOOK_CLOSE_NODE, upstream, &machine->meta);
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
    MODELS("RunCordonOrUncordon");
    AnyObject node;
    if (closing == CLOSE_BY_PRESERVED_TAINT)
        return node_add_taint(drain->process, drain->node, TAINT_PRESERVED);
    return HOOKED(drain->process, HOOK_CORDON, cordon(drain->process, drain->node),
                  lister_copy(drain->process, KIND_NODE, drain->node, &node));
}

static ApiError list_cached_pods(const Drain *drain, Pods *pods) {
    const Store *view = lister_view(drain->process, KIND_POD, EVERY_NAME);
    const NodeLoad *load = store_node_load(view, drain->node);
    *pods = (Pods){SCRATCH_ARRAY(drain->process->sim, Pod, load->count), load->count};
    for (uint32_t i = 0; i < load->count; i++)
        pods->items[i] = *store_pod(view, load->pods[i]);
    return API_OK;
}

static void add_pods(Drain *drain, Pods listed, bool with_volume) {
    for (const Pod *pod = listed.items; pod < listed.items + listed.count; pod++)
        if (!pod->spec.shape->daemon_set && (pod->spec.volume != 0 && !drain->force) == with_volume)
            drain->pods[drain->pod_count++] = *pod;
}

static ApiError list_pods(Drain *drain) {
    Process *process = drain->process;
    UPSTREAM(process, "getPodsForDeletion");
    AnyObject node;
    Pods listed = {0};
    if (HOOKED(process, HOOK_DRAIN_PODS, list_cached_pods(drain, &listed),
               lister_copy(drain->process, KIND_NODE, drain->node, &node),
               .pods = &listed) != API_OK)
        return API_OTHER;
    drain->pods = SCRATCH_ARRAY(process->sim, Pod, listed.count);
    add_pods(drain, listed, false);
    drain->plain_count = drain->pod_count;
    add_pods(drain, listed, true);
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
    AnyObject node;
    return !drain->failed && HOOKED(drain->process, HOOK_DRAIN_COMPLETE, (bool)true,
                                    lister_copy(drain->process, KIND_NODE, drain->node, &node));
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
