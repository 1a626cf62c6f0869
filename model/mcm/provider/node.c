// Nodes: their finalizer, and the events that concern their machines.
#include "model/mcm/provider/provider.h"

static const Machine *machine_of_node(Process *process, Name name) {
    MODELS("getMachineFromNode");
    const Machine *machine = store_machine(lister_view(process, KIND_MACHINE, name), name);
    return machine != NULL && machine->labels.has_node ? machine : NULL;
}

static ApiError delete_machine_of(Process *process, Name node) {
    UPSTREAM(process, "triggerMachineDeletion");
    const Machine *machine = machine_of_node(process, node);
    if (machine == NULL)
        return API_OTHER;
    return machine->meta.deleted == NO_STAMP ? client_delete(process, KIND_MACHINE, node) : API_OK;
}

static void patch_finalizer(AnyObject *live, const AnyObject *wanted) {
    live->meta.finalizer = wanted->meta.finalizer;
}

ApiError set_node_finalizer(Process *process, const Node *node, bool present) {
    MODELS("addNodeFinalizers");
    MODELS("removeNodeFinalizers");
    UPSTREAM(process, "updateNodeFinalizers");
    Node clone = *node;
    clone.meta.finalizer = present;
    return node->meta.finalizer == present ? API_OK
                                           : client_patch(process, &clone, patch_finalizer);
}

static bool update_labels_changed(const NodeLabels *before, const NodeLabels *after) {
    MODELS("inPlaceUpdateLabelsChanged");
    return after->update_candidate > before->update_candidate ||
           after->update_selected > before->update_selected ||
           after->update_result != before->update_result;
}

static bool concerns_machine(const Process *process, const Machine *machine, const Node *before,
                             const Node *after) {
    Phase phase = machine->status.phase;
    return node_has_taint(before, TAINT_CRITICAL_COMPONENTS) !=
               node_has_taint(after, TAINT_CRITICAL_COMPONENTS) ||
           update_labels_changed(&before->labels, &after->labels) ||
           (conditions_differ(&machine->status.conditions, &after->status.conditions) &&
            phase != PHASE_CRASH_LOOP && phase != PHASE_TERMINATING) ||
           (is_on(process, SWITCH_PRESERVATION) &&
            !preserve_equal(before->annotations.preserve, after->annotations.preserve));
}

static void handle_update(Process *process, const Node *before, const Node *after) {
    MODELS("hasNodeFinalizerBeenRemoved");
    MODELS("addedOrRemovedEssentialTaints");
    UPSTREAM(process, "updateNode");
    Provider *provider = provider_of(process);
    Name name = after->meta.name;
    const Machine *machine = machine_of_node(process, name);
    bool needs_machine = is_on(process, SWITCH_FINALIZER_NEEDS_MACHINE);
    if (machine == NULL && needs_machine)
        return;
    if (after->meta.deleted != NO_STAMP) {
        PROBE(process->sim, "mcm/node-is-deleted");
        if (delete_machine_of(process, name) != API_OK)
            queue_add_after(&provider->nodes, name, SHORT_RETRY);
        return;
    }
    if (!after->meta.finalizer && (needs_machine || before->meta.finalizer)) {
        queue_add_after(&provider->nodes, name, MEDIUM_RETRY);
        if (!is_on(process, SWITCH_DELETE_NODE_IN_ONE_STEP))
            return;
    }
    if (machine != NULL && concerns_machine(process, machine, before, after))
        queue_add(&provider->machines, name);
}

void handle_node_change(Process *process, const Object *before, const Object *after) {
    MODELS("addNode");
    MODELS("deleteNode");
    if (after != NULL)
        handle_update(process, as_node(before), as_node(after));
    else
        delete_machine_of(process, before->name); // deleteNode
}

ApiError reconcile_node(Process *process, Name name) {
    UPSTREAM(process, "reconcileClusterNodeKey");
    Node node;
    ApiError error = lister_get(process, name, &node);
    if (error != API_OK)
        return ignore_not_found(error);
    const Machine *machine = machine_of_node(process, name);
    if (node.annotations.not_managed ||
        (machine == NULL && is_on(process, SWITCH_FINALIZER_NEEDS_MACHINE)))
        return API_OK;
    if (node.meta.deleted != NO_STAMP)
        return delete_machine_of(process, name);
    if (is_on(process, SWITCH_DELETE_NODE_IN_ONE_STEP))
        return machine != NULL && machine->meta.deleted != NO_STAMP
                   ? API_OK
                   : set_node_finalizer(process, &node, true);
    if (set_node_finalizer(process, &node, true) != API_OK)
        queue_add_after(&provider_of(process)->nodes, name, SHORT_RETRY);
    return API_OK;
}
