// How the drain controller cordons and uncordons: patch, read back, and try again.
#include "model/mco/controller.h"

#define FIRST_BACKOFF (10 * SECOND)
enum { TRIES = 5 };

static void copy_cordon(AnyObject *live, const AnyObject *wanted) {
    live->node.spec.unschedulable = wanted->node.spec.unschedulable;
}

// `node` stands for the informer's own object, unless an event has replaced that since.
static void edit_in_place(Controller *controller, Node *node, bool desired) {
    node->spec.unschedulable = desired;
    lister_edit(&controller->process, &node->meta);
    pool_index_node(controller, node->meta.name);
}

static ApiError patch_cordon(Controller *controller, Node *node, bool desired) {
    Process *process = &controller->process;
    UPSTREAM(process, "RunCordonOrUncordon");
    if (node->spec.unschedulable == desired)
        return API_OK;
    if (!is_on(process, SWITCH_CORDON_ON_COPY))
        edit_in_place(controller, node, desired);
    Node wanted = *node;
    wanted.spec.unschedulable = desired;
    ApiError error = client_patch(process, &wanted, copy_cordon);
    if (error == API_OK)
        node->spec.unschedulable = desired;
    return error;
}

static ApiError set_cordon(Controller *controller, Node node, bool desired) {
    Process *process = &controller->process;
    UPSTREAM(process, "cordonOrUncordonNode");
    for (int attempt = 0; attempt < TRIES; attempt++) {
        if (attempt > 0) {
            PROBE(process->sim, "mco/cordon-is-tried-again");
            task_sleep(process->sim, FIRST_BACKOFF << (attempt - 1));
        }
        Node live;
        if (patch_cordon(controller, &node, desired) != API_OK ||
            client_get(process, node.meta.name, &live) != API_OK)
            continue;
        if (live.spec.unschedulable == desired)
            return API_OK;
        if (is_on(process, SWITCH_CORDON_ON_COPY))
            node = live;
    }
    PROBE(process->sim, "mco/cordon-fails-for-good");
    return API_OTHER;
}

ApiError cordon_node(Controller *controller, const Node *node) {
    return set_cordon(controller, *node, true);
}

// `cordoned_by` stands for the manager of spec.unschedulable in the node's managedFields.
static ApiError lift_own_cordon(Process *process, Name name) {
    Node live;
    ApiError error = client_get(process, name, &live);
    if (error != API_OK || live.spec.cordoned_by != ACTOR_DRAIN)
        return error;
    live.spec.unschedulable = false;
    return client_update(process, &live);
}

ApiError uncordon_node(Controller *controller, const Node *node) {
    if (is_on(&controller->process, SWITCH_KEEP_USER_CORDON))
        return lift_own_cordon(&controller->process, node->meta.name);
    return set_cordon(controller, *node, false);
}
