// The check `preservation-expires`.
#include "model/checks/monitor.h"

typedef struct {
    Monitor monitor;
    Table expired; // the set of machines whose preservation has run out since they failed
    Table asked;   // and of those that a user has annotated since their preservation began
} Expiries;

static void watch_expiry(Monitor *monitor, const Change *change, const Machine *machine) {
    monitor_suspect_from(monitor, monitor_blame(monitor, REASON_PRESERVED_TOO_LONG, change),
                         stamp_time(machine->status.preserved_until), monitor->limit);
}

static void note_user(Monitor *monitor, Name name) {
    table_ensure(&CONTAINER_OF(monitor, Expiries, monitor)->asked, monitor_arena(monitor), name);
}

static void machine_changed(Monitor *monitor, const Change *change) {
    Expiries *state = CONTAINER_OF(monitor, Expiries, monitor);
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (!machine_is_kept_failed(after))
        monitor_dismiss(monitor, change->name);
    if (after == NULL || after->status.phase != PHASE_FAILED) {
        monitor_forget(monitor, &state->expired, change->name);
        monitor_forget(monitor, &state->asked, change->name);
        return;
    }
    bool was_kept = machine_is_kept_failed(before);
    if (change->actor == ACTOR_USER && before != NULL &&
        before->annotations.preserve != after->annotations.preserve)
        note_user(monitor, change->name);
    if (was_kept && machine_preservation_expired(before, monitor_now(monitor)))
        table_ensure(&state->expired, monitor_arena(monitor), change->name);
    if (!machine_is_kept_failed(after) ||
        (was_kept && before->status.preserved_until == after->status.preserved_until))
        return;
    bool asked = monitor_forget(monitor, &state->asked, change->name);
    if (monitor_forget(monitor, &state->expired, change->name) && !asked)
        monitor_report(monitor, monitor_blame(monitor, REASON_PRESERVED_ANEW, change));
    watch_expiry(monitor, change, after);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (change->actor == ACTOR_USER && before != NULL && after != NULL &&
        before->annotations.preserve != after->annotations.preserve)
        note_user(monitor, change->name);
}

static void start(Monitor *monitor) {
    monitor_review(monitor, KIND_MACHINE);
}

const Checker checker_PRESERVATION_EXPIRES = {
    .size = sizeof(Expiries),
    .responsible = ACTOR_BIT(ACTOR_MACHINE) | ACTOR_BIT(ACTOR_MACHINESET),
    .start = start,
    .changed = {[KIND_MACHINE] = machine_changed, [KIND_NODE] = node_changed},
};
