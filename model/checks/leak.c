// The check `no-leak`. A VM and its node share a name, so the node's clock starts when the VM is
// gone.
#include "model/checks/monitor.h"

typedef struct {
    Monitor monitor;
    WorkTime sweep_held_at; // when it was last busy with another VM, or a call failed
} Leaks;

static void suspect(Monitor *monitor, const Change *change, Kind kind, Reason reason,
                    Duration beyond_sweep) {
    const Suspicion *earlier = monitor_suspicion(monitor, change->name);
    if (earlier != NULL && earlier->violation.kind == kind)
        return;
    Violation violation = monitor_blame(monitor, reason, change);
    violation.kind = kind;
    monitor_suspect(monitor, violation,
                    monitor->context->policy->flags[FLAG_ORPHAN_VMS_PERIOD] + beyond_sweep +
                        monitor->limit);
}

static void changed(Monitor *monitor, const Change *change) {
    const CheckContext *context = monitor->context;
    if (change->actor == ACTOR_ORPHANS && change->kind == KIND_VM)
        CONTAINER_OF(monitor, Leaks, monitor)->sweep_held_at = monitor_clock(monitor);
    if (change->before != NULL && change->after != NULL)
        return;
    bool orphaned = store_machine(context->truth, change->name) == NULL;
    if (orphaned && store_vm(context->truth, change->name) != NULL)
        suspect(monitor, change, KIND_VM, REASON_VM_LEAKED, context->spec->world.vm_delete_time);
    else if (orphaned && store_node(context->truth, change->name) != NULL &&
             is_managed_by_mcm(context->spec, change->name))
        suspect(monitor, change, KIND_NODE, REASON_NODE_LEAKED,
                context->policy->flags[FLAG_CREATION_TIMEOUT]);
    else
        monitor_dismiss(monitor, change->name);
}

static void refused(Monitor *monitor, const Request *request) {
    if (request->actor == ACTOR_ORPHANS)
        CONTAINER_OF(monitor, Leaks, monitor)->sweep_held_at = monitor_clock(monitor);
}

static bool sweep_was_held_up(Monitor *monitor, Suspicion *suspicion) {
    WorkTime held_at = CONTAINER_OF(monitor, Leaks, monitor)->sweep_held_at;
    if (held_at > suspicion->since) {
        suspicion_renew(suspicion, held_at);
        return true;
    }
    Violation *violation = &suspicion->violation;
    if (violation->kind == KIND_NODE &&
        store_node(monitor->context->truth, violation->name)->meta.deleted != NO_STAMP)
        violation->reason = REASON_NODE_HELD;
    return false;
}

const Checker checker_NO_LEAK = {
    .size = sizeof(Leaks),
    .responsible = ACTOR_BIT(ACTOR_ORPHANS),
    .changed = {[KIND_MACHINE] = changed, [KIND_NODE] = changed, [KIND_VM] = changed},
    .refused = refused,
    .excuse = sweep_was_held_up,
};
