// preservation-honoured
#include "model/checks/judge.h"

typedef enum { WISH_NONE, WISH_KEEP, WISH_RELEASE } Wish;

typedef struct {
    Wish wish;  // by the user's latest annotation, on the machine or on its node
    bool spent; // since it failed, a preservation has expired or a user has ended it
} Dossier;

typedef struct {
    Judge judge;
    Table dossiers;
} Preservations;

static Table *dossiers(Judge *judge) {
    return &CONTAINER_OF(judge, Preservations, judge)->dossiers;
}

static void note_annotation(Judge *judge, Name name, Preserve value) {
    const Machine *machine = store_machine(judge->court->truth, name);
    if (machine == NULL)
        return;
    Dossier *dossier = table_ensure(dossiers(judge), judge_arena(judge), name);
    dossier->wish = preserve_is_positive(value) ? WISH_KEEP
                    : preserve_is_blank(value)  ? WISH_NONE
                                                : WISH_RELEASE;
    dossier->spent = dossier->wish != WISH_KEEP && machine->status.phase == PHASE_FAILED;
}

// A place counts as taken until its machine is gone or has lost the annotation.
static bool has_free_place(const Court *court, const Machine *machine, const Pool *pool,
                           const MachineSet *set) {
    const Machine *stored = store_machine(court->truth, machine->meta.name);
    int32_t taken = store_pool_counts(court->truth, pool->meta.name.owner).auto_preserved -
                    (stored != NULL && stored->tags.preserve == PRESERVE_AUTO);
    return taken < LESSER(pool->spec.auto_preserve_max, set->spec.auto_preserve_max);
}

// By the pool's deletion, a rollout or a scale-down. `machine` is as it was before the change.
static bool had_to_go(const Court *court, const Machine *machine, const Pool *pool,
                      const MachineSet *set) {
    if (pool == NULL || set == NULL || pool->meta.deleted != NO_STAMP ||
        set->meta.deleted != NO_STAMP || set->spec.template_number != pool->spec.template_number ||
        machine->tags.priority == PRIORITY_DELETE_FIRST)
        return true;
    const MachineCounts *counts = &store_set_index(court->truth, set->meta.name)->counts;
    const Machine *stored = store_machine(court->truth, machine->meta.name);
    int32_t others =
        counts->total - counts->deleting - (stored != NULL && stored->meta.deleted == NO_STAMP);
    return others >= set->spec.replicas;
}

static Reason reason_for(const Change *change, const Machine *machine, const Node *node,
                         bool asked) {
    if (change->kind == KIND_VM)
        return REASON_PRESERVED_VM_SWEPT;
    if (node == NULL && machine->tags.has_node)
        return REASON_PRESERVED_WITHOUT_NODE;
    if (machine_is_preserved(machine))
        return REASON_PRESERVED_UNEXPIRED;
    if (asked)
        return REASON_PRESERVED_BY_USER;
    return machine->tags.preserve == PRESERVE_AUTO ? REASON_PRESERVED_AUTOMATICALLY
                                                   : REASON_PRESERVED_PLACE_FREE;
}

static void judge_deletion(Judge *judge, const Change *change, const Machine *machine) {
    const Court *court = judge->court;
    if (machine->status.phase != PHASE_FAILED ||
        !policy_is_on(court->policy, SWITCH_PRESERVATION) ||
        machine_preservation_expired(machine, judge_now(judge)))
        return;
    const Dossier *found = table_find(dossiers(judge), change->name);
    Dossier dossier = found != NULL ? *found : (Dossier){WISH_NONE, false};
    const Node *node = store_node(court->truth, change->name);
    // A node's annotation overrides its machine's, whichever is newer.
    bool vetoed = node != NULL && !preserve_is_blank(node->tags.preserve) &&
                  !preserve_is_positive(node->tags.preserve);
    const Pool *pool = store_pool(court->truth, name_of_owner(change->name));
    const MachineSet *set = store_machineset(court->truth, machine_set_name(machine));
    if (vetoed || dossier.spent || dossier.wish == WISH_RELEASE ||
        had_to_go(court, machine, pool, set))
        return;
    bool asked = dossier.wish == WISH_KEEP;
    if (!asked &&
        (machine->tags.preserve == PRESERVE_FALSE || !has_free_place(court, machine, pool, set)))
        return;
    Violation violation = judge_blame(judge, reason_for(change, machine, node, asked), change);
    violation.kind = KIND_MACHINE;
    judge_convict(judge, violation);
}

static void follow(Judge *judge, const Change *change, const Machine *before,
                   const Machine *after) {
    if (!actor_is_controller(change->actor) && after->tags.preserve != PRESERVE_AUTO &&
        after->tags.preserve != (before != NULL ? before->tags.preserve : PRESERVE_ABSENT))
        note_annotation(judge, change->name, after->tags.preserve);
    if (before == NULL)
        return;
    if (machine_preservation_expired(before, judge_now(judge)) && !machine_is_preserved(after)) {
        *(Dossier *)table_ensure(dossiers(judge), judge_arena(judge), change->name) =
            (Dossier){WISH_NONE, after->status.phase == PHASE_FAILED};
    } else if (before->status.phase == PHASE_FAILED && after->status.phase == PHASE_RUNNING) {
        Dossier *dossier = table_find(dossiers(judge), change->name);
        if (dossier != NULL)
            dossier->spent = false;
    }
}

static void machine_changed(Judge *judge, const Change *change) {
    if (change_is_choice_of_victim(change))
        judge_deletion(judge, change, as_machine(change->before));
    if (change->after != NULL)
        follow(judge, change, as_machine(change->before), as_machine(change->after));
    else
        judge_forget(judge, dossiers(judge), change->name);
}

static void node_changed(Judge *judge, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    if (after != NULL && !actor_is_controller(change->actor) &&
        after->tags.preserve != (before != NULL ? before->tags.preserve : PRESERVE_ABSENT))
        note_annotation(judge, change->name, after->tags.preserve);
}

static void vm_changed(Judge *judge, const Change *change) {
    if (!change_deletes(change) || !actor_is_controller(change->actor))
        return;
    const Machine *machine = store_machine(judge->court->truth, change->name);
    if (machine != NULL && machine->meta.deleted == NO_STAMP)
        judge_deletion(judge, change, machine);
}

static void start(Judge *judge) {
    *dossiers(judge) = TABLE_OF(Dossier);
    FOR_EACH_OBJECT (Machine, machine, judge->court->truth) {
        const Node *node = store_node(judge->court->truth, machine->meta.name);
        Preserve value = node != NULL && !preserve_is_blank(node->tags.preserve)
                             ? node->tags.preserve
                             : machine->tags.preserve;
        if (!preserve_is_blank(value) && value != PRESERVE_AUTO)
            note_annotation(judge, machine->meta.name, value);
    }
}

const Checker checker_PRESERVATION_HONOURED = {
    .size = sizeof(Preservations),
    .start = start,
    .changed =
        {[KIND_MACHINE] = machine_changed, [KIND_NODE] = node_changed, [KIND_VM] = vm_changed},
};
