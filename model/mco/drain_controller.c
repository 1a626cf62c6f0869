// pkg/controller/drain: carries out what a node's daemon asks for in its desiredDrain annotation.
#include "model/kube/hook.h"
#include "model/mco/controller.h"

#define REQUEUE_DELAY MINUTE
#define FAILING_THRESHOLD (10 * MINUTE)
#define FAILING_DELAY (5 * MINUTE)

void drain_handle_node(Controller *controller, const Node *before, const Node *after) {
    MODELS("handleNodeEvent");
    if (after == NULL)
        return;
    if (before == NULL ||
        before->annotations.mco.desired_drain != after->annotations.mco.desired_drain ||
        before->annotations.mco.desired_drain_config !=
            after->annotations.mco.desired_drain_config ||
        (is_on(&controller->process, SWITCH_SYNC_ON_CORDON_CHANGE) &&
         before->spec.unschedulable != after->spec.unschedulable) ||
        (is_on(&controller->process, SWITCH_DAEMON_CONFIRMS_DRAIN) &&
         drain_request_is_applied(before) && !drain_request_is_applied(after)))
        queue_add_after(&controller->drains, after->meta.name, UPDATE_DELAY);
}

// GenerateAndApplyMachineConfigNodes. Nothing reads that status and its errors are ignored, so all
// that is left of it is the time that its two requests take.
static void report_progress(Controller *controller) {
    Process *process = &controller->process;
    for (int request = 0; request < 2; request++)
        task_sleep_until(process->sim,
                         rate_limiter_take(&controller->config_limiter, process_now(process)) +
                             process->spec->world.api_latency,
                         TURN_REQUEST);
}

// Returns whether the node's pods are gone. Only a failed eviction brings another attempt.
static bool drain_node(Controller *controller, const Node *node) {
    Process *process = &controller->process;
    UPSTREAM(process, "drainNode");
    Name name = node->meta.name;
    Arena *arena = &process->sim->arena;
    const Time *began = table_find(&controller->ongoing_drains, name);
    Duration age = began != NULL ? process_now(process) - *began : 0;
    if (began == NULL || (is_on(process, SWITCH_RECORDON_ON_RETRY) && !node->spec.unschedulable)) {
        ApiError error =
            HOOKED(process, HOOK_SET_CORDON, cordon_node(controller, node), &node->meta);
        if (error == API_OK)
            *(Time *)table_ensure(&controller->ongoing_drains, arena, name) = process_now(process);
        report_progress(controller);
        if (error != API_OK)
            return false;
    }
    report_progress(controller);
    ApiError error = kubectl_drain(process, name);
    if (error != API_OK) {
        PROBE(process->sim, "mco/drain-attempt-fails");
        Duration delay = age > FAILING_THRESHOLD ? FAILING_DELAY : REQUEUE_DELAY;
        queue_add_after(&controller->drains, name,
                        HOOKED(process, HOOK_DRAIN_RETRY, delay, &node->meta));
    }
    report_progress(controller);
    if (error == API_OK)
        table_remove(&controller->ongoing_drains, arena, name);
    return error == API_OK;
}

// Whether a drain that has ended well may be reported to the daemon.
static bool drain_is_complete(Controller *controller, const Node *node) {
    Process *process = &controller->process;
    AnyObject newer;
    bool upstream = node->spec.unschedulable || !is_on(process, SWITCH_RECHECK_CORDON);
    bool complete = HOOKED(process, HOOK_NODE_DRAINED, upstream,
                           lister_copy(process, KIND_NODE, node->meta.name, &newer));
    if (!upstream)
        PROBE(process->sim, "mco/drained-node-is-open");
    if (upstream && !complete) // no event need follow a rule's refusal
        queue_add_after(&controller->drains, node->meta.name, UPDATE_DELAY);
    return complete;
}

static void copy_applied_drain(AnyObject *live, const AnyObject *wanted) {
    live->node.annotations.mco.applied_drain = wanted->node.annotations.mco.applied_drain;
    live->node.annotations.mco.applied_drain_config =
        wanted->node.annotations.mco.applied_drain_config;
}

static ApiError report_applied(Controller *controller, const Node *asking) {
    Process *process = &controller->process;
    UPSTREAM(process, "setNodeAnnotations");
    Node live;
    ApiError error = client_get(process, asking->meta.name, &live);
    if (error != API_OK)
        return error;
    live.annotations.mco.applied_drain = asking->annotations.mco.desired_drain;
    live.annotations.mco.applied_drain_config = asking->annotations.mco.desired_drain_config;
    return client_patch(process, &live, copy_applied_drain);
}

static ApiError sync_drain(Controller *controller, const Node *node) {
    Process *process = &controller->process;
    if (!drain_node(controller, node))
        return API_OK;
    Node cached = *node;
    ApiError error = is_on(process, SWITCH_RECHECK_CORDON)
                         ? lister_get(process, node->meta.name, &cached)
                         : API_OK;
    if (error != API_OK || !drain_is_complete(controller, &cached))
        return error;
    return report_applied(controller, node);
}

static ApiError sync_uncordon(Controller *controller, const Node *node) {
    ApiError error =
        HOOKED(&controller->process, HOOK_SET_CORDON, uncordon_node(controller, node), &node->meta);
    report_progress(controller);
    return error != API_OK ? error : report_applied(controller, node);
}

static ApiError serve_request(Controller *controller, const Node *node) {
    return node->annotations.mco.desired_drain == DRAIN_VERB_DRAIN
               ? sync_drain(controller, node)
               : sync_uncordon(controller, node);
}

ApiError drain_sync_node(Process *process, Name name) {
    UPSTREAM(process, "syncNode");
    Node node;
    ApiError error = lister_get(process, name, &node);
    if (error != API_OK || drain_request_is_applied(&node))
        return ignore_not_found(error);
    return HOOKED(process, HOOK_SYNC_NODE, serve_request(controller_of(process), &node),
                  &node.meta);
}
