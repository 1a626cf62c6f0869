// The check `scale-down-removes-chosen`.
//
// The autoscaler names a machine by listing it, by tainting its node or, in its first generation,
// by giving it priority 1. Taking the taint or the priority back before replicas fall withdraws the
// name.
#include "model/checks/monitor.h"

typedef struct {
    uint32_t falls;     // how often the autoscaler has lowered replicas
    bool owing;         // it has done so since the pool was last at rest
    int32_t user_share; // unnamed machines that users' scale-downs account for
    WorkTime moved_at;  // when the replicas of the pool or of one of its sets last fell
} Ledger;

// As things stood when the machine was first named.
typedef struct {
    uint32_t falls;
    bool preserved;
} Naming;

typedef struct {
    Monitor monitor;
    Ledger *pools;
    Table named; // of Naming
} ScaleDowns;

static ScaleDowns *state_of(Monitor *monitor) {
    return CONTAINER_OF(monitor, ScaleDowns, monitor);
}

static bool may_be_autoscaler(Actor actor) {
    return actor == ACTOR_AUTOSCALER || actor == ACTOR_NOBODY;
}

static void set_named(Monitor *monitor, Name name, bool named) {
    ScaleDowns *state = state_of(monitor);
    const Machine *machine = store_machine(monitor->context->truth, name);
    if (machine == NULL)
        return;
    uint32_t falls = state->pools[name.owner].falls;
    const Naming *known = table_find(&state->named, name);
    if (named && known == NULL)
        *(Naming *)table_ensure(&state->named, monitor_arena(monitor), name) =
            (Naming){falls, machine_is_preserved(machine)};
    else if (!named && known != NULL && known->falls == falls)
        monitor_forget(monitor, &state->named, name);
}

static void note_fall(Monitor *monitor, const Change *change, int32_t from, int32_t to) {
    Ledger *ledger = &state_of(monitor)->pools[change->name.owner];
    if (!monitor_is_recent(monitor, ledger->moved_at) &&
        monitor->context->census.pools[change->name.owner].undeleted <= from)
        *ledger = (Ledger){.falls = ledger->falls};
    ledger->moved_at = monitor_clock(monitor);
    if (may_be_autoscaler(change->actor)) {
        ledger->falls++;
        ledger->owing = true;
    } else {
        ledger->user_share += from - to;
    }
}

static void pool_changed(Monitor *monitor, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    if (before == NULL || after == NULL || actor_info[change->actor].process == PROCESS_MCM)
        return;
    const DeletionList *list = after->annotations.shared.trigger_deletion;
    for (size_t i = 0;
         list != NULL && list != before->annotations.shared.trigger_deletion && i < list->count;
         i++)
        set_named(monitor, list->entries[i].machine, true);
    if (after->spec.replicas < before->spec.replicas)
        note_fall(monitor, change, before->spec.replicas, after->spec.replicas);
    if (after->spec.template_number != before->spec.template_number)
        state_of(monitor)->pools[change->name.owner].owing = false;
}

static void set_changed(Monitor *monitor, const Change *change) {
    const MachineSet *before = as_machineset(change->before), *after = as_machineset(change->after);
    if (before != NULL && after != NULL && after->spec.replicas < before->spec.replicas)
        state_of(monitor)->pools[change->name.owner].moved_at = monitor_clock(monitor);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (may_be_autoscaler(change->actor) && before != NULL && after != NULL &&
        node_has_taint(before, TAINT_TO_BE_DELETED) != node_has_taint(after, TAINT_TO_BE_DELETED))
        set_named(monitor, change->name, node_has_taint(after, TAINT_TO_BE_DELETED));
}

// One of the current template, which no rollout or deletion of the pool accounts for.
static bool is_healthy_and_wanted(const CheckContext *context, const Machine *machine) {
    const Node *node = store_node(context->truth, machine->meta.name);
    return phase_is_running(machine->status.phase) && (node == NULL || node_is_ready(node)) &&
           machine->labels.set == context->census.pools[machine->meta.name.owner].current_set &&
           object_is_undeleted(
               store_find(context->truth, KIND_POOL, name_of_owner(machine->meta.name)));
}

// Says what became of the machine that should have gone.
static Violation blame(Monitor *monitor, const Change *change, const Machine *victim) {
    Violation violation = monitor_blame(monitor, REASON_UNCHOSEN_AS_WELL, change);
    FOR_EACH_NUMBER (number, table_series(&state_of(monitor)->named, change->name.owner)) {
        const Machine *named =
            store_machine(monitor->context->truth, (Name){change->name.owner, number});
        const Naming *naming = table_find(&state_of(monitor)->named, named->meta.name);
        bool preserved = naming->preserved || machine_is_preserved(named);
        if (named->meta.deleted != NO_STAMP && !preserved)
            continue;
        violation.other_kind = KIND_MACHINE;
        violation.other = named->meta.name;
        violation.reason =
            preserved                                               ? REASON_UNCHOSEN_FOR_PRESERVED
            : named->annotations.priority != PRIORITY_DELETE_FIRST  ? REASON_UNCHOSEN_FOR_UNMARKED
            : victim->annotations.priority <= PRIORITY_DELETE_FIRST ? REASON_UNCHOSEN_OLD_MARK
                                                                    : REASON_UNCHOSEN_FOR_MARKED;
    }
    return violation;
}

static void machine_changed(Monitor *monitor, const Change *change) {
    ScaleDowns *state = state_of(monitor);
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    Ledger *ledger = &state->pools[change->name.owner];
    bool reordered = before != NULL && after != NULL &&
                     before->annotations.priority != after->annotations.priority;
    if (reordered && may_be_autoscaler(change->actor))
        set_named(monitor, change->name, after->annotations.priority == PRIORITY_DELETE_FIRST);
    // A user who takes the mark off a named machine has asked for another to go.
    if (reordered && change->actor == ACTOR_USER &&
        before->annotations.priority == PRIORITY_DELETE_FIRST)
        ledger->user_share += table_has(&state->named, change->name);
    bool named = after == NULL ? monitor_forget(monitor, &state->named, change->name)
                               : table_has(&state->named, change->name);
    if (named || !change_is_choice_of_victim(change) ||
        !is_healthy_and_wanted(monitor->context, before))
        return;
    if (ledger->user_share > 0)
        ledger->user_share--;
    else if (ledger->owing && monitor_is_recent(monitor, ledger->moved_at))
        monitor_report(monitor, blame(monitor, change, before));
}

static void start(Monitor *monitor) {
    ScaleDowns *state = state_of(monitor);
    state->pools = ARENA_ARRAY(monitor_arena(monitor), Ledger, monitor->context->spec->pool_count);
    state->named = TABLE_OF(Naming);
    FOR_EACH_OBJECT (Node, node, monitor->context->truth)
        if (node_has_taint(node, TAINT_TO_BE_DELETED))
            set_named(monitor, node->meta.name, true);
}

const Checker checker_SCALE_DOWN_REMOVES_CHOSEN = {
    .size = sizeof(ScaleDowns),
    .responsible = SCALING_ACTORS,
    .start = start,
    .changed = {[KIND_POOL] = pool_changed,
                [KIND_MACHINESET] = set_changed,
                [KIND_MACHINE] = machine_changed,
                [KIND_NODE] = node_changed},
};
