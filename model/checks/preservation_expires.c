// preservation-expires
#include "model/checks/judge.h"

typedef struct {
    Judge judge;
    Table expired; // the set of machines whose preservation has run out since they failed
    Table asked;   // and of those that a user has annotated since their preservation began
} Expiries;

static void watch_expiry(Judge *judge, const Change *change, const Machine *machine) {
    Violation violation = judge_blame(judge, REASON_PRESERVED_TOO_LONG, change);
    Duration until_expiry = stamp_time(machine->status.preserved_until) - judge_now(judge);
    violation.time_taken = -until_expiry;
    judge_suspect(judge, violation, GREATER(until_expiry, 0) + judge->limit);
}

static void note_user(Judge *judge, Name name) {
    table_ensure(&CONTAINER_OF(judge, Expiries, judge)->asked, judge_arena(judge), name);
}

static void machine_changed(Judge *judge, const Change *change) {
    Expiries *state = CONTAINER_OF(judge, Expiries, judge);
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (!machine_is_kept_failed(after))
        judge_acquit(judge, change->name);
    if (after == NULL || after->status.phase != PHASE_FAILED) {
        judge_forget(judge, &state->expired, change->name);
        judge_forget(judge, &state->asked, change->name);
        return;
    }
    bool was_kept = machine_is_kept_failed(before);
    if (change->actor == ACTOR_USER && before != NULL &&
        before->tags.preserve != after->tags.preserve)
        note_user(judge, change->name);
    if (was_kept && machine_preservation_expired(before, judge_now(judge)))
        table_ensure(&state->expired, judge_arena(judge), change->name);
    if (!machine_is_kept_failed(after) ||
        (was_kept && before->status.preserved_until == after->status.preserved_until))
        return;
    bool asked = judge_forget(judge, &state->asked, change->name);
    if (judge_forget(judge, &state->expired, change->name) && !asked)
        judge_convict(judge, judge_blame(judge, REASON_PRESERVED_ANEW, change));
    watch_expiry(judge, change, after);
}

static void node_changed(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (change->actor == ACTOR_USER && before != NULL && after != NULL &&
        before->tags.preserve != after->tags.preserve)
        note_user(judge, change->name);
}

static void start(Judge *judge) {
    judge_review(judge, KIND_MACHINE);
}

const Checker checker_PRESERVATION_EXPIRES = {
    .size = sizeof(Expiries),
    .responsible = ACTOR_BIT(ACTOR_MACHINE) | ACTOR_BIT(ACTOR_MACHINESET),
    .start = start,
    .changed = {[KIND_MACHINE] = machine_changed, [KIND_NODE] = node_changed},
};
