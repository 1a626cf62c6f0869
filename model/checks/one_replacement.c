// one-replacement-at-a-time
#include "model/checks/judge.h"

typedef struct {
    uint32_t machine; // the number of the one that was declared Failed; 0 for none
    Time since;
} Replacement;

typedef struct {
    Judge judge;
    Replacement *pools;
} Replacements;

static bool still_awaits_deletion(const Court *court, Name name) {
    return object_is_undeleted(store_find(court->truth, KIND_MACHINE, name));
}

static bool is_under_way(const Court *court, Name failed) {
    const PoolCensus *counts = &court->census.pools[failed.owner];
    const Pool *pool = store_pool(court->truth, name_of_owner(failed));
    return failed.number != 0 && (still_awaits_deletion(court, failed) || counts->joining > 0 ||
                                  (pool != NULL && counts->undeleted < pool->spec.replicas));
}

static void declare_failed(Judge *judge, const Change *change, Replacement *replacement) {
    Name first = {change->name.owner, replacement->machine};
    if (is_under_way(judge->court, first)) {
        Reason reason = store_machine(judge->court->truth, first) != NULL
                            ? REASON_FAILED_TOGETHER
                            : REASON_FAILED_BEFORE_REPLACEMENT;
        Violation violation = judge_blame(judge, reason, change);
        violation.other_kind = KIND_MACHINE;
        violation.other = first;
        violation.time_taken = judge_now(judge) - replacement->since;
        judge_convict(judge, violation);
    }
    if (!machine_is_preserved(as_machine(change->after)))
        *replacement = (Replacement){change->name.number, judge_now(judge)};
}

// It ends when the failed machine recovers or is preserved, or a later one runs or is preserved.
static bool ends_replacement(const Court *court, const Machine *before, const Machine *after,
                             Name failed) {
    bool runs = phase_is_running(after->status.phase);
    bool kept = machine_is_kept_failed(after) && !machine_is_kept_failed(before);
    if (name_equal(after->meta.name, failed))
        return runs || kept;
    return (kept || (runs && phase_is_joining(before->status.phase))) &&
           !still_awaits_deletion(court, failed);
}

static void machine_changed(Judge *judge, const Change *change) {
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL || !object_is_undeleted(change->after))
        return;
    Replacement *replacement = &CONTAINER_OF(judge, Replacements, judge)->pools[change->name.owner];
    Phase was = before->status.phase;
    if (after->status.phase == PHASE_FAILED &&
        (was == PHASE_UNKNOWN || was == PHASE_IN_PLACE_FAILED))
        declare_failed(judge, change, replacement);
    else if (replacement->machine != 0 &&
             ends_replacement(judge->court, before, after,
                              (Name){change->name.owner, replacement->machine}))
        replacement->machine = 0;
}

static void start(Judge *judge) {
    CONTAINER_OF(judge, Replacements, judge)->pools =
        ARENA_ARRAY(judge_arena(judge), Replacement, judge->court->spec->pool_count);
}

const Checker checker_ONE_REPLACEMENT_AT_A_TIME = {
    .size = sizeof(Replacements),
    .start = start,
    .changed = {[KIND_MACHINE] = machine_changed},
};
