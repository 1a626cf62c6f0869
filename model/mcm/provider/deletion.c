// Deleting a machine, one step a pass. Each step notes the next in the machine's status.
#include "model/mcm/nodeops.h"
#include "model/mcm/provider/drain.h"

static Retry note_step(Process *process, const Machine *machine, Operation operation, Retry retry) {
    MODELS("updateStatusForNodeDeletion");
    MODELS("updateMachineStatusForDrain");
    ApiError error = record_operation(process, machine, operation, &machine->status);
    return error != API_OK ? retry_after(error) : retry;
}

static Retry advance(Process *process, const Machine *machine, DeletionStep next, Retry retry) {
    return note_step(process, machine,
                     (Operation){OPERATION_DELETE, STATE_PROCESSING, next, CLOUD_OK}, retry);
}

static Retry repeat(Process *process, const Machine *machine, CloudCode code, Retry retry) {
    return note_step(
        process, machine,
        (Operation){OPERATION_DELETE, STATE_FAILED, machine->status.operation.next, code}, retry);
}

static Retry advance_unless(ApiError error, Process *process, const Machine *machine,
                            DeletionStep next) {
    return error == API_OK ? advance(process, machine, next, SHORT_RETRY)
                           : repeat(process, machine, CLOUD_OK, SHORT_RETRY);
}

static Retry begin(Process *process, const Machine *machine) {
    UPSTREAM(process, "setMachineTerminationStatus");
    Machine clone = *machine;
    set_phase(process, &clone, PHASE_TERMINATING, OPERATION_DELETE, STATE_PROCESSING);
    clone.status.operation.next = NEXT_GET_VM_STATUS;
    clone.status.preserved_until = NO_STAMP;
    return retry_after(client_update_status(process, &clone));
}

static Retry find_node(Process *process, const Machine *machine) {
    UPSTREAM(process, "updateMachineStatusAndNodeLabel");
    if (!policy_has_target_cluster(process->policy))
        return advance(process, machine, NEXT_DELETE_VM, SHORT_RETRY);
    if (machine->labels.has_node)
        return advance(process, machine, NEXT_DRAIN, SHORT_RETRY);
    PROBE(process->sim, "mcm/deleted-before-node-label");
    const Node *node =
        store_node(lister_view(process, KIND_NODE, machine->meta.name), machine->meta.name);
    CloudCode code = node != NULL && node->labels.has_machine_name
                         ? CLOUD_OK
                         : cloud_machine_status(provider_of(process)->cloud, machine->meta.name);
    if (code == CLOUD_OK) { // this write makes the status write that follows conflict
        Machine clone = *machine;
        clone.labels.has_node = true;
        if (client_update(process, &clone) != API_OK)
            return SHORT_RETRY;
    } else if (code != CLOUD_NOT_FOUND && code != CLOUD_UNIMPLEMENTED &&
               code != CLOUD_UNINITIALIZED) {
        return repeat(process, machine, code, is_transient(code) ? SHORT_RETRY : MEDIUM_RETRY);
    }
    return advance(process, machine, NEXT_DRAIN, SHORT_RETRY);
}

static ApiError announce_termination(Process *process, Name name) {
    UPSTREAM(process, "UpdateNodeTerminationCondition");
    Node node;
    ApiError error = client_get(process, name, &node);
    if (error == API_OK)
        error = node_set_condition(
            process, name, (NodeCondition){.type = CONDITION_TERMINATING, .status = STATUS_TRUE},
            &node);
    return ignore_not_found(error);
}

// A forced attempt moves on whatever happens.
static Retry drain(Process *process, const Machine *machine) {
    UPSTREAM(process, "drainNode");
    if (!machine->labels.has_node)
        return advance(process, machine, NEXT_DELETE_VM, SHORT_RETRY);
    Drain attempt =
        plan_drain(process, machine, machine->meta.deleted, machine->labels.force_deletion);
    ApiError error = HOOKED(process, HOOK_TERMINATION_CONDITION,
                            announce_termination(process, machine->meta.name), &machine->meta);
    if (error == API_OK || attempt.force)
        error = run_drain(&attempt, choose_closing(process, machine, CLOSE_BY_CORDON));
    if (attempt.force)
        return advance(process, machine, NEXT_DELETE_ATTACHMENTS, SHORT_RETRY);
    return advance_unless(error, process, machine, NEXT_DELETE_VM);
}

static Retry delete_attachments(Process *process, const Machine *machine) {
    UPSTREAM(process, "deleteNodeVolAttachments");
    Node node;
    ApiError error = lister_get(process, machine->meta.name, &node);
    if (error != API_OK && error != API_NOT_FOUND)
        return SHORT_RETRY;
    if (error == API_NOT_FOUND || node.status.volumes_attached == 0)
        return advance(process, machine, NEXT_DELETE_VM, 0);
    bool any = false;
    const Store *cache = lister_view(process, KIND_VOLUME, EVERY_NAME);
    FOR_EACH_OBJECT (Volume, volume, cache) {
        if (name_equal(volume->status.node, node.meta.name) && !volume->status.detaching) {
            any = true;
            PROBE(process->sim, "mcm/attachment-deleted");
            client_delete(process, KIND_VOLUME, volume->meta.name);
        }
    }
    return any ? SHORT_RETRY : advance(process, machine, NEXT_DELETE_VM, SHORT_RETRY);
}

static Retry delete_vm(Process *process, const Machine *machine) {
    UPSTREAM(process, "deleteVM");
    CloudCode code = cloud_delete_machine(provider_of(process)->cloud, machine->meta.name);
    if (code != CLOUD_OK && code != CLOUD_NOT_FOUND)
        return repeat(process, machine, code, is_transient(code) ? SHORT_RETRY : LONG_RETRY);
    return advance(process, machine,
                   is_on(process, SWITCH_DELETE_NODE_IN_ONE_STEP) ? NEXT_DELETE_NODE
                                                                  : NEXT_REMOVE_NODE_FINALIZER,
                   SHORT_RETRY);
}

// `*found` says whether the cache has the node.
static ApiError release_node(Process *process, const Machine *machine, bool *found) {
    Node node;
    ApiError error =
        machine->labels.has_node ? lister_get(process, machine->meta.name, &node) : API_NOT_FOUND;
    *found = error == API_OK;
    if (!*found)
        return ignore_not_found(error);
    return set_node_finalizer(process, &node, false);
}

static Retry remove_node_finalizer(Process *process, const Machine *machine) {
    UPSTREAM(process, "deleteNodeFinalizers");
    bool found = false;
    return advance_unless(release_node(process, machine, &found), process, machine,
                          NEXT_DELETE_NODE);
}

// In one step, a node that the cache lacks is taken for deleted.
static Retry delete_node(Process *process, const Machine *machine) {
    UPSTREAM(process, "deleteNodeObject");
    bool found = machine->labels.has_node;
    ApiError error = is_on(process, SWITCH_DELETE_NODE_IN_ONE_STEP)
                         ? release_node(process, machine, &found)
                         : API_OK;
    if (error == API_OK && found) {
        error = client_delete(process, KIND_NODE, machine->meta.name);
        error = ignore_not_found(error);
    }
    return advance_unless(error, process, machine, NEXT_REMOVE_FINALIZER);
}

static Retry remove_finalizer(Process *process, const Machine *machine) {
    UPSTREAM(process, "deleteMachineFinalizers");
    Machine clone = *machine;
    clone.meta.finalizer = false;
    return client_update(process, &clone) == API_OK ? LONG_RETRY : SHORT_RETRY;
}

Retry delete_machine_step(Process *process, const Machine *machine) {
    MODELS("triggerDeletionFlow");
    static Retry (*const steps[NEXT_COUNT])(Process *, const Machine *) = {
        [NEXT_NOTHING] = begin,
        [NEXT_GET_VM_STATUS] = find_node,
        [NEXT_DRAIN] = drain,
        [NEXT_DELETE_ATTACHMENTS] = delete_attachments,
        [NEXT_DELETE_VM] = delete_vm,
        [NEXT_REMOVE_NODE_FINALIZER] = remove_node_finalizer,
        [NEXT_DELETE_NODE] = delete_node,
        [NEXT_REMOVE_FINALIZER] = remove_finalizer,
    };
    if (!is_ready_to_terminate(process, machine))
        return MEDIUM_RETRY;
    DeletionStep next =
        machine->status.phase == PHASE_TERMINATING ? machine->status.operation.next : NEXT_NOTHING;
    if (next != NEXT_DELETE_VM && next != NEXT_DELETE_NODE)
        return steps[next](process, machine);
    Hook hook = next == NEXT_DELETE_VM ? HOOK_DELETE_VM : HOOK_DELETE_NODE;
    return HOOKED(process, hook, steps[next](process, machine), &machine->meta);
}
