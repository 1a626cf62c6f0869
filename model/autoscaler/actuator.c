#include "model/autoscaler/actuator.h"

#include "model/autoscaler/drain.h"
#include "model/autoscaler/provider.h"
#include "model/autoscaler/taints.h"

enum { MAX_CONCURRENT_TAINTS = 5 };

// GetPodsToMove, once more: a pod may have come, or a budget run out, since the pass looked.
static bool may_go_ahead(Process *process, const Deletion *deletion) {
    const Store *cache = lister_view(process, KIND_POD, EVERY_NAME);
    const NodeLoad *load = store_node_load(cache, deletion->node.meta.name);
    for (uint32_t i = 0; i < load->count; i++) {
        const Pod *pod = store_pod(cache, load->pods[i]);
        if (must_move(process, pod, process_now(process)) &&
            (!deletion->drain || blocks_drain(process, pod->spec.shape, pod->meta.name.owner, 0)))
            return false;
    }
    return true;
}

static ApiError remove_node(const Deletion *deletion) {
    Process *process = &deletion->autoscaler->process;
    Name name = deletion->node.meta.name;
    task_sleep(process->sim, flag_of(process, FLAG_DELETE_DELAY_AFTER_TAINT));
    if (!may_go_ahead(process, deletion)) {
        PROBE(process->sim, "autoscaler/pod-saves-tainted-node");
        return API_OTHER;
    }
    ApiError error = deletion->drain ? autoscaler_drain(deletion->autoscaler, name) : API_OK;
    if (error != API_OK)
        return error;
    return provider_delete_nodes(deletion->autoscaler, (Victims){&name, 1, &deletion->node});
}

// A failure here starts no cool-down, and reopens the node whatever has become of its machine.
static void delete_node(void *context, size_t index) {
    const Deletion *deletion = context;
    Autoscaler *autoscaler = deletion->autoscaler;
    UPSTREAM(&autoscaler->process, "deleteNodesAsync");
    ApiError error = remove_node(deletion);
    record_events(autoscaler, 1);
    if (error != API_OK) {
        PROBE(autoscaler->process.sim, "autoscaler/failed-deletion-reopens-node");
        clean_taint(autoscaler, &deletion->node, TAINT_TO_BE_DELETED);
    }
    autoscaler->deleting--;
    autoscaler->draining -= deletion->drain;
    table_remove(&autoscaler->deletions, arena_of(autoscaler), deletion->node.meta.name);
    request_pass(autoscaler);
}

typedef struct {
    Autoscaler *autoscaler;
    const Removal *nodes;
    bool *tainted;
    size_t count, next;
    bool failed;
} Batch;

static void taint_some(void *context, size_t index) {
    Batch *batch = context;
    Autoscaler *autoscaler = batch->autoscaler;
    bool parallel = is_on(&autoscaler->process, SWITCH_PARALLEL_TAINTS);
    while (batch->next < batch->count && (parallel || !batch->failed)) {
        size_t at = batch->next++;
        batch->tainted[at] =
            add_taint(autoscaler, batch->nodes[at].node, TAINT_TO_BE_DELETED) == API_OK;
        batch->failed |= !batch->tainted[at];
        record_events(autoscaler, 1);
    }
}

// All of the nodes, or none.
static bool taint_nodes(Autoscaler *autoscaler, const Removal *nodes, size_t count) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "taintNodesSync");
    Batch batch = {autoscaler, nodes, SCRATCH_ARRAY(process->sim, bool, count), .count = count};
    size_t workers = is_on(process, SWITCH_PARALLEL_TAINTS) ? MAX_CONCURRENT_TAINTS : 1;
    task_each(process->sim, LESSER(workers, count), taint_some, &batch);
    for (size_t i = 0; batch.failed && i < batch.next; i++) {
        if (batch.tainted[i])
            clean_taint(autoscaler, nodes[i].node, TAINT_TO_BE_DELETED);
    }
    return !batch.failed;
}

static bool start_batch(Autoscaler *autoscaler, const Removal *batch, size_t count) {
    MODELS("deleteAsyncEmpty");
    MODELS("deleteAsyncDrain");
    if (count > 0 && !taint_nodes(autoscaler, batch, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        Deletion *deletion =
            table_ensure(&autoscaler->deletions, arena_of(autoscaler), batch[i].node->meta.name);
        *deletion = (Deletion){autoscaler, *batch[i].node, batch[i].kind != REMOVAL_EMPTY};
        autoscaler->deleting++;
        autoscaler->draining += deletion->drain;
        process_spawn(&autoscaler->process, ACTOR_AUTOSCALER, delete_node, deletion);
    }
    return true;
}

static size_t crop(size_t count, int64_t budget) {
    return LESSER(count, (size_t)GREATER(budget, 0));
}

DeletionResult start_deletions(Autoscaler *autoscaler, Plan plan) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "StartDeletion");
    size_t first_drain = 0;
    while (first_drain < plan.count && plan.removals[first_drain].kind == REMOVAL_EMPTY)
        first_drain++;

    // CropNodes
    int64_t budget = flag_of(process, FLAG_MAX_SCALE_DOWN_PARALLELISM) - autoscaler->deleting;
    int64_t drain_budget = flag_of(process, FLAG_MAX_DRAIN_PARALLELISM) - autoscaler->draining;
    size_t empty = crop(first_drain, budget);
    size_t drained = crop(plan.count - first_drain, LESSER(drain_budget, budget - (int64_t)empty));
    if (empty + drained == 0)
        return DELETION_NONE;
    return start_batch(autoscaler, plan.removals, empty) &&
                   start_batch(autoscaler, plan.removals + first_drain, drained)
               ? DELETION_STARTED
               : DELETION_FAILED;
}
