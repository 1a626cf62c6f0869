// no-leak. A VM and its node share a name, so the node's clock starts when the VM is gone.
#include "model/checks/judge.h"

typedef struct {
    Judge judge;
    WorkTime sweep_held_at; // when it was last busy with another VM, or a call failed
} Leaks;

static void suspect(Judge *judge, const Change *change, Kind kind, Reason reason,
                    Duration beyond_sweep) {
    const Suspicion *earlier = judge_suspicion(judge, change->name);
    if (earlier != NULL && earlier->violation.kind == kind)
        return;
    Violation violation = judge_blame(judge, reason, change);
    violation.kind = kind;
    judge_suspect(judge, violation,
                  judge->court->policy->flags[FLAG_ORPHAN_VMS_PERIOD] + beyond_sweep +
                      judge->limit);
}

static void changed(Judge *judge, const Change *change) {
    const Court *court = judge->court;
    if (change->actor == ACTOR_ORPHANS && change->kind == KIND_VM)
        CONTAINER_OF(judge, Leaks, judge)->sweep_held_at = judge_clock(judge);
    if (change->before != NULL && change->after != NULL)
        return;
    bool orphaned = store_machine(court->truth, change->name) == NULL;
    if (orphaned && store_vm(court->truth, change->name) != NULL)
        suspect(judge, change, KIND_VM, REASON_VM_LEAKED, court->spec->world.vm_delete_time);
    else if (orphaned && store_node(court->truth, change->name) != NULL &&
             is_managed_by_mcm(court->spec, change->name))
        suspect(judge, change, KIND_NODE, REASON_NODE_LEAKED,
                court->policy->flags[FLAG_CREATION_TIMEOUT]);
    else
        judge_acquit(judge, change->name);
}

static void refused(Judge *judge, const Request *request) {
    if (request->actor == ACTOR_ORPHANS)
        CONTAINER_OF(judge, Leaks, judge)->sweep_held_at = judge_clock(judge);
}

static bool sweep_was_held_up(Judge *judge, Suspicion *suspicion) {
    WorkTime held_at = CONTAINER_OF(judge, Leaks, judge)->sweep_held_at;
    if (held_at > suspicion->since) {
        suspicion_renew(suspicion, held_at);
        return true;
    }
    Violation *violation = &suspicion->violation;
    if (violation->kind == KIND_NODE &&
        store_node(judge->court->truth, violation->name)->meta.deleted != NO_STAMP)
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
