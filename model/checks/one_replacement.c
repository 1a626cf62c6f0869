// The check `one-replacement-at-a-time`.
#include "model/checks/monitor.h"

typedef struct {
    uint32_t machine; // the number of the one that was declared Failed; 0 for none
    Time since;
} Replacement;

typedef struct {
    Monitor monitor;
    Replacement *pools;
} Replacements;

static bool still_awaits_deletion(const CheckContext *context, Name name) {
    return object_is_undeleted(store_find(context->truth, KIND_MACHINE, name));
}

static bool is_under_way(const CheckContext *context, Name failed) {
    const PoolCensus *counts = &context->census.pools[failed.owner];
    const Pool *pool = store_pool(context->truth, name_of_owner(failed));
    return failed.number != 0 && (still_awaits_deletion(context, failed) || counts->joining > 0 ||
                                  (pool != NULL && counts->undeleted < pool->spec.replicas));
}

static void declare_failed(Monitor *monitor, const Change *change, Replacement *replacement) {
    Name first = {change->name.owner, replacement->machine};
    if (!name_equal(first, change->name) && is_under_way(monitor->context, first)) {
        Reason reason = store_machine(monitor->context->truth, first) != NULL
                            ? REASON_FAILED_TOGETHER
                            : REASON_FAILED_BEFORE_REPLACEMENT;
        Violation violation = monitor_blame(monitor, reason, change);
        violation.other_kind = KIND_MACHINE;
        violation.other = first;
        violation.time_taken = monitor_now(monitor) - replacement->since;
        monitor_report(monitor, violation);
    }
    if (!machine_is_preserved(as_machine(change->after)))
        *replacement = (Replacement){change->name.number, monitor_now(monitor)};
}

// It ends when the failed machine is Failed no more or is preserved, or a later one runs or is
// preserved.
static bool ends_replacement(const CheckContext *context, const Machine *before,
                             const Machine *after, Name failed) {
    bool runs = phase_is_running(after->status.phase);
    bool kept = machine_is_kept_failed(after) && !machine_is_kept_failed(before);
    if (name_equal(after->meta.name, failed))
        return after->status.phase != PHASE_FAILED || kept;
    return (kept || (runs && phase_is_joining(before->status.phase))) &&
           !still_awaits_deletion(context, failed);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL || !object_is_undeleted(change->after))
        return;
    Replacement *replacement =
        &CONTAINER_OF(monitor, Replacements, monitor)->pools[change->name.owner];
    Phase was = before->status.phase;
    if (after->status.phase == PHASE_FAILED &&
        (was == PHASE_UNKNOWN || was == PHASE_IN_PLACE_FAILED))
        declare_failed(monitor, change, replacement);
    else if (replacement->machine != 0 &&
             ends_replacement(monitor->context, before, after,
                              (Name){change->name.owner, replacement->machine}))
        replacement->machine = 0;
}

static void start(Monitor *monitor) {
    CONTAINER_OF(monitor, Replacements, monitor)->pools =
        ARENA_ARRAY(monitor_arena(monitor), Replacement, monitor->context->spec->pool_count);
}

const Checker checker_ONE_REPLACEMENT_AT_A_TIME = {
    .size = sizeof(Replacements),
    .start = start,
    .changed = {[KIND_MACHINE] = machine_changed},
};
