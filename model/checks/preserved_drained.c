// The check `preserved-node-drained`.
#include "model/checks/monitor.h"

// The taint of an unreachable node does not count: it goes when the kubelet returns.
static bool is_open(const Node *node) {
    return node != NULL && !node->spec.unschedulable && !node_has_taint(node, TAINT_PRESERVED);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    const Machine *before = as_machine(change->before);
    bool kept = machine_is_kept_failed(as_machine(change->after));
    if (kept == machine_is_kept_failed(before))
        return;
    if (!kept) {
        monitor_dismiss(monitor, change->name);
    } else if (is_open(store_node(monitor->context->truth, change->name))) {
        bool early = before != NULL && machine_is_preserved(before);
        Violation violation = monitor_blame(
            monitor, early ? REASON_UNDRAINED_ON_FAILURE : REASON_UNDRAINED_ON_PRESERVING, change);
        violation.kind = KIND_NODE;
        monitor_suspect(monitor, violation, monitor->limit);
    }
}

static void node_changed(Monitor *monitor, const Change *change) {
    if (!is_open(as_node(change->after)))
        monitor_dismiss(monitor, change->name);
}

static bool is_drained(Monitor *monitor, Suspicion *suspicion) {
    suspicion->violation.amount =
        store_node_load(monitor->context->truth, suspicion->violation.name)->workload_pods;
    return suspicion->violation.amount == 0;
}

static void start(Monitor *monitor) {
    monitor_review(monitor, KIND_MACHINE);
}

const Checker checker_PRESERVED_NODE_DRAINED = {
    .size = sizeof(Monitor),
    .responsible = ACTOR_BIT(ACTOR_MACHINE),
    .start = start,
    .changed = {[KIND_MACHINE] = machine_changed, [KIND_NODE] = node_changed},
    .excuse = is_drained,
};
