// The check `no-wasted-machine`.
//
// A fall of replicas takes a moment to reach the set, and a machine made in that moment is nobody's
// fault, unless it replaces the very machine that the fall removed.
#include "model/checks/monitor.h"

typedef struct {
    uint32_t reductions;   // how often replicas fell or the template changed
    int32_t replicas_were; // before the last of these
    int32_t
        marked_gone; // machines with priority 1 deleted since then, and since replicas last rose
    WorkTime marked_gone_at; // the last of them
    bool in_transit;         // no set has shrunk since then
    WorkTime shrunk_at;      // when one first did
} PoolHistory;

// A machine that has neither run nor failed yet.
typedef struct {
    Time created;
    uint32_t reductions; // of its pool, then
    Reason reason;       // for which deleting it would be a waste
} Newcomer;

typedef struct {
    Monitor monitor;
    PoolHistory *pools;
    Table newcomers;
} WastedMachines;

static PoolHistory *history_of(Monitor *monitor, Name name) {
    return &CONTAINER_OF(monitor, WastedMachines, monitor)->pools[name.owner];
}

static void pool_changed(Monitor *monitor, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    PoolHistory *history = history_of(monitor, change->name);
    if (before == NULL || after == NULL)
        return;
    if (after->spec.replicas < before->spec.replicas ||
        after->spec.template_number != before->spec.template_number || change_deletes(change))
        *history = (PoolHistory){.reductions = history->reductions + 1,
                                 .replicas_were = before->spec.replicas,
                                 .in_transit = true,
                                 .shrunk_at = monitor_clock(monitor)};
    else if (after->spec.replicas > before->spec.replicas)
        history->marked_gone = 0;
}

static void set_changed(Monitor *monitor, const Change *change) {
    const MachineSet *before = as_machineset(change->before), *after = as_machineset(change->after);
    PoolHistory *history = history_of(monitor, change->name);
    if (history->in_transit && before != NULL && after != NULL &&
        after->spec.replicas < before->spec.replicas) {
        history->in_transit = false;
        history->shrunk_at = monitor_clock(monitor);
    }
}

static bool set_may_be_behind(Monitor *monitor, const Machine *machine, const Pool *pool) {
    const CheckContext *context = monitor->context;
    const PoolHistory *history = history_of(monitor, machine->meta.name);

    const MachineSet *set = store_machineset(context->truth, machine_set_name(machine));
    if (pool == NULL || set == NULL || pool->meta.deleted != NO_STAMP ||
        set->spec.template_number != pool->spec.template_number)
        return true;
    bool made_up_for = !history->in_transit && pool->spec.replicas > history->replicas_were;
    return set->spec.replicas > pool->spec.replicas ||
           (history->reductions > 0 && !made_up_for &&
            monitor_is_recent(monitor, history->shrunk_at));
}

static void note_newcomer(Monitor *monitor, Table *newcomers, const Machine *machine) {
    Name name = machine->meta.name;
    const PoolHistory *history = history_of(monitor, name);
    int32_t others = monitor->context->census.pools[name.owner].undeleted - 1;
    const Pool *pool = store_pool(monitor->context->truth, name_of_owner(name));
    Reason reason = REASON_WASTED_SURPLUS;
    if (set_may_be_behind(monitor, machine, pool)) {
        if (history->marked_gone == 0 || !monitor_is_recent(monitor, history->marked_gone_at) ||
            others + history->marked_gone < history->replicas_were)
            return;
        if (pool == NULL || others >= pool->spec.replicas)
            reason = REASON_WASTED_REPLACEMENT;
    }
    *(Newcomer *)table_ensure(newcomers, monitor_arena(monitor), name) =
        (Newcomer){monitor_now(monitor), history->reductions, reason};
}

static void machine_changed(Monitor *monitor, const Change *change) {
    Table *newcomers = &CONTAINER_OF(monitor, WastedMachines, monitor)->newcomers;
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL) {
        note_newcomer(monitor, newcomers, after);
        return;
    }
    PoolHistory *history = history_of(monitor, change->name);
    bool chosen = change_is_choice_of_victim(change);
    if (chosen && before->annotations.priority == PRIORITY_DELETE_FIRST &&
        before->status.phase != PHASE_FAILED) {
        history->marked_gone++;
        history->marked_gone_at = monitor_clock(monitor);
    } else if (change_deletes(change) && !chosen) { // what comes next replaces this one
        history->marked_gone = 0;
    }
    const Newcomer *newcomer = table_find(newcomers, change->name);
    if (newcomer == NULL)
        return;
    if (chosen && newcomer->reductions == history->reductions &&
        before->annotations.priority >= PRIORITY_DEFAULT) {
        Violation violation = monitor_blame(monitor, newcomer->reason, change);
        violation.time_taken = monitor_now(monitor) - newcomer->created;
        monitor_report(monitor, violation);
    }
    if (!object_is_undeleted(change->after) ||
        (after->status.phase != PHASE_NONE && after->status.phase != PHASE_PENDING))
        monitor_forget(monitor, newcomers, change->name);
}

static void start(Monitor *monitor) {
    WastedMachines *state = CONTAINER_OF(monitor, WastedMachines, monitor);
    state->pools =
        ARENA_ARRAY(monitor_arena(monitor), PoolHistory, monitor->context->spec->pool_count);
    state->newcomers = TABLE_OF(Newcomer);
}

const Checker checker_NO_WASTED_MACHINE = {
    .size = sizeof(WastedMachines),
    .responsible = SCALING_ACTORS,
    .start = start,
    .changed = {[KIND_POOL] = pool_changed,
                [KIND_MACHINESET] = set_changed,
                [KIND_MACHINE] = machine_changed},
};
