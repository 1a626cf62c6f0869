// no-wasted-machine
//
// A fall of replicas takes a moment to reach the set, and a machine made in that moment is nobody's
// fault, unless it replaces the very machine that the fall removed.
#include "model/checks/judge.h"

typedef struct {
    uint32_t retreats;     // how often replicas fell or the template changed
    int32_t replicas_were; // before the last of these
    int32_t
        marked_gone;    // machines with priority 1 deleted since then, and since replicas last rose
    bool in_transit;    // no set has shrunk since then
    WorkTime shrunk_at; // when one first did
} Demand;

// A machine that has neither run nor failed yet.
typedef struct {
    Time created;
    uint32_t retreats; // of its pool, then
    Reason reason;     // for which deleting it would be a waste
} Newcomer;

typedef struct {
    Judge judge;
    Demand *pools;
    Table newcomers;
} WastedMachines;

static Demand *demand_of(Judge *judge, Name name) {
    return &CONTAINER_OF(judge, WastedMachines, judge)->pools[name.owner];
}

static void pool_changed(Judge *judge, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    Demand *demand = demand_of(judge, change->name);
    if (before == NULL || after == NULL)
        return;
    if (after->spec.replicas < before->spec.replicas ||
        after->spec.template_number != before->spec.template_number || change_deletes(change))
        *demand =
            (Demand){demand->retreats + 1, before->spec.replicas, 0, true, judge_clock(judge)};
    else if (after->spec.replicas > before->spec.replicas)
        demand->marked_gone = 0;
}

static void set_changed(Judge *judge, const Change *change) {
    const MachineSet *before = as_machineset(change->before), *after = as_machineset(change->after);
    Demand *demand = demand_of(judge, change->name);
    if (demand->in_transit && before != NULL && after != NULL &&
        after->spec.replicas < before->spec.replicas) {
        demand->in_transit = false;
        demand->shrunk_at = judge_clock(judge);
    }
}

static bool set_may_be_behind(Judge *judge, const Machine *machine, const Pool *pool) {
    const Court *court = judge->court;
    const Demand *demand = demand_of(judge, machine->meta.name);

    const MachineSet *set = store_machineset(court->truth, machine_set_name(machine));
    if (pool == NULL || set == NULL || pool->meta.deleted != NO_STAMP ||
        set->spec.template_number != pool->spec.template_number)
        return true;
    bool made_up_for = !demand->in_transit && pool->spec.replicas > demand->replicas_were;
    return set->spec.replicas > pool->spec.replicas ||
           (demand->retreats > 0 && !made_up_for && judge_is_recent(judge, demand->shrunk_at));
}

static void welcome(Judge *judge, Table *newcomers, const Machine *machine) {
    Name name = machine->meta.name;
    const Demand *demand = demand_of(judge, name);
    int32_t others = judge->court->census.pools[name.owner].undeleted - 1;
    const Pool *pool = store_pool(judge->court->truth, name_of_owner(name));
    Reason reason = REASON_WASTED_SURPLUS;
    if (set_may_be_behind(judge, machine, pool)) {
        if (demand->marked_gone == 0 || others + demand->marked_gone < demand->replicas_were)
            return;
        if (pool == NULL || others >= pool->spec.replicas)
            reason = REASON_WASTED_REPLACEMENT;
    }
    *(Newcomer *)table_ensure(newcomers, judge_arena(judge), name) =
        (Newcomer){judge_now(judge), demand->retreats, reason};
}

static void machine_changed(Judge *judge, const Change *change) {
    Table *newcomers = &CONTAINER_OF(judge, WastedMachines, judge)->newcomers;
    const Machine *before = as_machine(change->before), *after = as_machine(change->after);
    if (before == NULL) {
        welcome(judge, newcomers, after);
        return;
    }
    Demand *demand = demand_of(judge, change->name);
    bool chosen = change_is_choice_of_victim(change);
    demand->marked_gone += chosen && before->tags.priority == PRIORITY_DELETE_FIRST;
    const Newcomer *newcomer = table_find(newcomers, change->name);
    if (newcomer == NULL)
        return;
    if (chosen && newcomer->retreats == demand->retreats &&
        before->tags.priority >= PRIORITY_DEFAULT) {
        Violation violation = judge_blame(judge, newcomer->reason, change);
        violation.time_taken = judge_now(judge) - newcomer->created;
        judge_convict(judge, violation);
    }
    if (!object_is_undeleted(change->after) ||
        (after->status.phase != PHASE_NONE && after->status.phase != PHASE_PENDING))
        judge_forget(judge, newcomers, change->name);
}

static void start(Judge *judge) {
    WastedMachines *state = CONTAINER_OF(judge, WastedMachines, judge);
    state->pools = ARENA_ARRAY(judge_arena(judge), Demand, judge->court->spec->pool_count);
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
