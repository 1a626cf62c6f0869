// The check `budget-respected`. The API server guards evictions itself, so this watches the ways
// around it.
#include "model/checks/force.h"

typedef struct {
    int32_t count;
    int32_t limit; // when they began: a drain keeps the settings that it started with
} Refusals;

typedef struct {
    Monitor monitor;
    Table refusals; // of Refusals, by pod
} Budgets;

static Table *refusals(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Budgets, monitor)->refusals;
}

static bool is_serving(const Pod *pod) {
    return pod->status.ready && pod->meta.deleted == NO_STAMP;
}

static void report_if_below_budget(Monitor *monitor, Violation violation, Name pod, int32_t lost) {
    const WorkloadSpec *spec = &monitor->context->spec->workloads[pod.owner];
    const Workload *workload = store_workload(monitor->context->truth, name_of_owner(pod));
    if (spec->budget_type == BUDGET_NONE || spec->pod.daemon_set)
        return;
    int32_t amount = scaled_value(spec->budget, workload->spec.replicas, ROUND_UP);
    violation.kind = KIND_WORKLOAD;
    violation.name = workload->meta.name;
    violation.amount = workload->status.ready - lost; // its status has not followed yet
    violation.bound =
        spec->budget_type == BUDGET_MIN_AVAILABLE ? amount : workload->spec.replicas - amount;
    if (violation.amount < violation.bound)
        monitor_report(monitor, violation);
}

static Violation blame(const Monitor *monitor, Reason reason, const Change *change) {
    Violation violation = monitor_blame(monitor, reason, change);
    violation.other_kind = change->kind;
    violation.other = change->name;
    return violation;
}

static void refused(Monitor *monitor, const Request *request) {
    const Pod *pod =
        request->verb == VERB_EVICT ? store_pod(monitor->context->truth, request->name) : NULL;
    if (pod == NULL)
        return;
    Refusals *seen = table_ensure(refusals(monitor), monitor_arena(monitor), request->name);
    if (seen->count++ == 0)
        seen->limit = force_retry_limit(monitor->context, pod->spec.node);
}

static bool is_out_of_retries(Monitor *monitor, const Pod *pod) {
    const Refusals *seen = table_find(refusals(monitor), pod->meta.name);
    int32_t limit = force_retry_limit(monitor->context, pod->spec.node);
    return seen != NULL ? seen->count >= LESSER(limit, seen->limit) : limit == 0;
}

static void pod_changed(Monitor *monitor, const Change *change) {
    const Pod *pod = as_pod(change->before);
    if (change->request != NULL && change->request->verb == VERB_DELETE && change_deletes(change) &&
        is_serving(pod)) {
        const Node *node = store_node(monitor->context->truth, pod->spec.node);
        if (node != NULL && !force_is_allowed(monitor->context, node) &&
            !is_out_of_retries(monitor, pod))
            report_if_below_budget(monitor, blame(monitor, REASON_BUDGET_POD_DELETED, change),
                                   change->name, 1);
    }
    if (change->after == NULL)
        monitor_forget(monitor, refusals(monitor), change->name);
}

static int32_t count_serving(const Store *truth, const NodeLoad *load, uint32_t workload) {
    int32_t serving = 0;
    for (uint32_t i = 0; i < load->count; i++)
        serving += load->pods[i].owner == workload && is_serving(store_pod(truth, load->pods[i]));
    return serving;
}

static void vm_changed(Monitor *monitor, const Change *change) {
    if (force_unduly_used_on(monitor->context, change) == NULL)
        return;
    const NodeLoad *load = store_node_load(monitor->context->truth, change->name);
    for (uint32_t workload = 0; workload < monitor->context->spec->workload_count; workload++) {
        int32_t lost = count_serving(monitor->context->truth, load, workload);
        if (lost > 0)
            report_if_below_budget(monitor, blame(monitor, REASON_BUDGET_VM_DELETED, change),
                                   (Name){workload, 0}, lost);
    }
}

static void start(Monitor *monitor) {
    const Store *truth = monitor->context->truth;
    *refusals(monitor) = TABLE_OF(Refusals);
    // A drain that is under way may have used up its retries already.
    FOR_EACH_OBJECT (Machine, machine, truth) {
        if (machine->status.operation.next != NEXT_DRAIN)
            continue;
        const NodeLoad *load = store_node_load(truth, machine->meta.name);
        for (uint32_t i = 0; i < load->count; i++)
            *(Refusals *)table_ensure(refusals(monitor), monitor_arena(monitor), load->pods[i]) =
                (Refusals){.count = 1, .limit = 0};
    }
}

const Checker checker_BUDGET_RESPECTED = {
    .size = sizeof(Budgets),
    .start = start,
    .changed = {[KIND_POD] = pod_changed, [KIND_VM] = vm_changed},
    .refused = refused,
};
