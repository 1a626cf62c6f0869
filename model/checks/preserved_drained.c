// preserved-node-drained
#include "model/checks/judge.h"

// The taint of an unreachable node does not count: it goes when the kubelet returns.
static bool is_open(const Node *node) {
    return node != NULL && !node->spec.unschedulable && !node_has_taint(node, TAINT_PRESERVED);
}

static void machine_changed(Judge *judge, const Change *change) {
    const Machine *before = as_machine(change->before);
    bool kept = machine_is_kept_failed(as_machine(change->after));
    if (kept == machine_is_kept_failed(before))
        return;
    if (!kept) {
        judge_acquit(judge, change->name);
    } else if (is_open(store_node(judge->court->truth, change->name))) {
        bool early = before != NULL && machine_is_preserved(before);
        Violation violation = judge_blame(
            judge, early ? REASON_UNDRAINED_ON_FAILURE : REASON_UNDRAINED_ON_PRESERVING, change);
        violation.kind = KIND_NODE;
        judge_suspect(judge, violation, judge->limit);
    }
}

static void node_changed(Judge *judge, const Change *change) {
    if (!is_open(as_node(change->after)))
        judge_acquit(judge, change->name);
}

static bool is_drained(Judge *judge, Suspicion *suspicion) {
    suspicion->violation.amount =
        store_node_load(judge->court->truth, suspicion->violation.name)->workload_pods;
    return suspicion->violation.amount == 0;
}

static void start(Judge *judge) {
    judge_review(judge, KIND_MACHINE);
}

const Checker checker_PRESERVED_NODE_DRAINED = {
    .size = sizeof(Judge),
    .responsible = ACTOR_BIT(ACTOR_MACHINE),
    .start = start,
    .changed = {[KIND_MACHINE] = machine_changed, [KIND_NODE] = node_changed},
    .excuse = is_drained,
};
