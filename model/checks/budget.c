// budget-respected. The API server guards evictions itself, so this watches the ways around it.
#include "model/checks/force.h"

typedef struct {
    int32_t count;
    int32_t limit; // when they began: a drain keeps the settings that it started with
} Refusals;

typedef struct {
    Judge judge;
    Table refusals; // of Refusals, by pod
} Budgets;

static Table *refusals(Judge *judge) {
    return &CONTAINER_OF(judge, Budgets, judge)->refusals;
}

static bool is_serving(const Pod *pod) {
    return pod->status.ready && pod->meta.deleted == NO_STAMP;
}

static void convict_if_below_budget(Judge *judge, Violation violation, Name pod, int32_t lost) {
    const WorkloadSpec *spec = &judge->court->spec->workloads[pod.owner];
    const Workload *workload = store_workload(judge->court->truth, name_of_owner(pod));
    if (spec->budget_type == BUDGET_NONE || spec->daemon_set)
        return;
    int32_t quota = quota_of(spec->budget, workload->spec.replicas, ROUND_UP);
    violation.kind = KIND_WORKLOAD;
    violation.name = workload->meta.name;
    violation.amount = workload->status.ready - lost; // its status has not followed yet
    violation.bound =
        spec->budget_type == BUDGET_MIN_AVAILABLE ? quota : workload->spec.replicas - quota;
    if (violation.amount < violation.bound)
        judge_convict(judge, violation);
}

static Violation blame(const Judge *judge, Reason reason, const Change *change) {
    Violation violation = judge_blame(judge, reason, change);
    violation.other_kind = change->kind;
    violation.other = change->name;
    return violation;
}

static void refused(Judge *judge, const Request *request) {
    const Pod *pod =
        request->verb == VERB_EVICT ? store_pod(judge->court->truth, request->name) : NULL;
    if (pod == NULL)
        return;
    Refusals *seen = table_ensure(refusals(judge), judge_arena(judge), request->name);
    if (seen->count++ == 0)
        seen->limit = force_retry_limit(judge->court, pod->spec.node);
}

static bool is_out_of_retries(Judge *judge, const Pod *pod) {
    const Refusals *seen = table_find(refusals(judge), pod->meta.name);
    int32_t limit = force_retry_limit(judge->court, pod->spec.node);
    return seen != NULL ? seen->count >= LESSER(limit, seen->limit) : limit == 0;
}

static void pod_changed(Judge *judge, const Change *change) {
    const Pod *pod = as_pod(change->before);
    if (change->request != NULL && change->request->verb == VERB_DELETE && change_deletes(change) &&
        is_serving(pod)) {
        const Node *node = store_node(judge->court->truth, pod->spec.node);
        if (node != NULL && !force_is_allowed(judge->court, node) && !is_out_of_retries(judge, pod))
            convict_if_below_budget(judge, blame(judge, REASON_BUDGET_POD_DELETED, change),
                                    change->name, 1);
    }
    if (change->after == NULL)
        judge_forget(judge, refusals(judge), change->name);
}

static int32_t count_serving(const Store *truth, const NodeLoad *load, uint32_t workload) {
    int32_t serving = 0;
    for (uint32_t i = 0; i < load->count; i++)
        serving += load->pods[i].owner == workload && is_serving(store_pod(truth, load->pods[i]));
    return serving;
}

static void vm_changed(Judge *judge, const Change *change) {
    if (force_unduly_used_on(judge->court, change) == NULL)
        return;
    const NodeLoad *load = store_node_load(judge->court->truth, change->name);
    for (uint32_t workload = 0; workload < judge->court->spec->workload_count; workload++) {
        int32_t lost = count_serving(judge->court->truth, load, workload);
        if (lost > 0)
            convict_if_below_budget(judge, blame(judge, REASON_BUDGET_VM_DELETED, change),
                                    (Name){workload, 0}, lost);
    }
}

static void start(Judge *judge) {
    *refusals(judge) = TABLE_OF(Refusals);
}

const Checker checker_BUDGET_RESPECTED = {
    .size = sizeof(Budgets),
    .start = start,
    .changed = {[KIND_POD] = pod_changed, [KIND_VM] = vm_changed},
    .refused = refused,
};
