// The check `preservation-honoured`, and its half that is about Failed machines: those that are to
// be preserved count, whether or not an expiry time is set yet.
#include "model/checks/preservation_kept.h"

typedef enum { WISH_NONE, WISH_KEEP, WISH_RELEASE } Wish;

typedef struct {
    Wish wish;  // by the user's latest annotation, on the machine or on its node
    bool spent; // since it failed, a preservation has expired or a user has ended it
    bool late;  // the wish came when the machine had failed, so its set may have decided already
    WorkTime wished_at;
} Preservation;

typedef struct {
    Monitor monitor;
    Table preservations;
    Table news;
    WorkTime places_added_at; // to any pool's auto-preservation
} Preservations;

static Table *preservations(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Preservations, monitor)->preservations;
}

static Table *news(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Preservations, monitor)->news;
}

static WorkTime *places_added_at(Monitor *monitor) {
    return &CONTAINER_OF(monitor, Preservations, monitor)->places_added_at;
}

static void note_annotation(Monitor *monitor, Name name, Preserve value) {
    const Machine *machine = store_machine(monitor->context->truth, name);
    if (machine == NULL)
        return;
    Preservation *preservation = table_ensure(preservations(monitor), monitor_arena(monitor), name);
    preservation->wish = preserve_is_positive(value) ? WISH_KEEP
                         : preserve_is_blank(value)  ? WISH_NONE
                                                     : WISH_RELEASE;
    preservation->spent = preservation->wish != WISH_KEEP && machine->status.phase == PHASE_FAILED;
    preservation->late = machine->status.phase == PHASE_FAILED && !machine_is_preserved(machine) &&
                         monitor_now(monitor) > 0;
    preservation->wished_at = monitor_clock(monitor);
}

// A place counts as taken until its machine is gone or has lost the annotation.
static bool has_free_place(const CheckContext *context, const Machine *machine, const Pool *pool,
                           const MachineSet *set) {
    const Machine *stored = store_machine(context->truth, machine->meta.name);
    int32_t taken = store_pool_counts(context->truth, pool->meta.name.owner).auto_preserved -
                    (stored != NULL && stored->annotations.preserve == PRESERVE_AUTO);
    return taken < LESSER(pool->spec.auto_preserve_max, set->spec.auto_preserve_max);
}

// By the pool's deletion, a rollout or a scale-down. `machine` is as it was before the change.
static bool had_to_go(const CheckContext *context, const Machine *machine, const Pool *pool,
                      const MachineSet *set) {
    if (pool == NULL || set == NULL || pool->meta.deleted != NO_STAMP ||
        set->meta.deleted != NO_STAMP || set->spec.template_number != pool->spec.template_number ||
        machine->annotations.priority == PRIORITY_DELETE_FIRST)
        return true;
    const MachineCounts *counts = &store_set_index(context->truth, set->meta.name)->counts;
    const Machine *stored = store_machine(context->truth, machine->meta.name);
    int32_t others =
        counts->total - counts->deleting - (stored != NULL && stored->meta.deleted == NO_STAMP);
    return others >= set->spec.replicas;
}

static Reason reason_for(const Change *change, const Machine *machine, const Node *node,
                         bool asked) {
    if (change->kind == KIND_VM)
        return REASON_PRESERVED_VM_SWEPT;
    if (node == NULL && machine->labels.has_node)
        return REASON_PRESERVED_WITHOUT_NODE;
    if (machine_is_preserved(machine))
        return REASON_PRESERVED_UNEXPIRED;
    if (asked)
        return REASON_PRESERVED_BY_USER;
    return machine->annotations.preserve == PRESERVE_AUTO ? REASON_PRESERVED_AUTOMATICALLY
                                                          : REASON_PRESERVED_PLACE_FREE;
}

static void review_deletion(Monitor *monitor, const Change *change, const Machine *machine) {
    const CheckContext *context = monitor->context;
    kept_review_loss(monitor, news(monitor), change, machine);
    if (machine->status.phase != PHASE_FAILED ||
        machine_preservation_expired(machine, monitor_now(monitor)))
        return;
    const Preservation *found = table_find(preservations(monitor), change->name);
    Preservation preservation = found != NULL ? *found : (Preservation){.wish = WISH_NONE};
    const Node *node = store_node(context->truth, change->name);
    // A node's annotation overrides its machine's, whichever is newer.
    bool vetoed = node != NULL && !preserve_is_blank(node->annotations.preserve) &&
                  !preserve_is_positive(node->annotations.preserve);
    const Pool *pool = store_pool(context->truth, name_of_owner(change->name));
    const MachineSet *set = store_machineset(context->truth, machine_set_name(machine));
    if (vetoed || preservation.spent || preservation.wish == WISH_RELEASE ||
        had_to_go(context, machine, pool, set))
        return;
    bool asked = preservation.wish == WISH_KEEP;
    if (!asked && (machine->annotations.preserve == PRESERVE_FALSE ||
                   !has_free_place(context, machine, pool, set)))
        return;
    Violation violation = monitor_blame(monitor, reason_for(change, machine, node, asked), change);
    violation.kind = KIND_MACHINE;
    violation.unavoidable =
        asked ? preservation.late && monitor_is_recent(monitor, preservation.wished_at)
              : monitor_is_recent(monitor, *places_added_at(monitor));
    monitor_report(monitor, violation);
}

static void follow(Monitor *monitor, const Change *change, const Machine *before,
                   const Machine *after) {
    if (!actor_is_controller(change->actor) && after->annotations.preserve != PRESERVE_AUTO &&
        after->annotations.preserve !=
            (before != NULL ? before->annotations.preserve : PRESERVE_ABSENT))
        note_annotation(monitor, change->name, after->annotations.preserve);
    if (before == NULL)
        return;
    if (machine_preservation_expired(before, monitor_now(monitor)) &&
        !machine_is_preserved(after)) {
        *(Preservation *)table_ensure(preservations(monitor), monitor_arena(monitor),
                                      change->name) =
            (Preservation){.spent = after->status.phase == PHASE_FAILED};
    } else if (before->status.phase == PHASE_FAILED && after->status.phase == PHASE_RUNNING) {
        Preservation *preservation = table_find(preservations(monitor), change->name);
        if (preservation != NULL)
            preservation->spent = false;
    }
}

static void machine_changed(Monitor *monitor, const Change *change) {
    if (change_is_choice_of_victim(change))
        review_deletion(monitor, change, as_machine(change->before));
    kept_note_machine(monitor, news(monitor), change);
    if (change->after != NULL)
        follow(monitor, change, as_machine(change->before), as_machine(change->after));
    else
        monitor_forget(monitor, preservations(monitor), change->name);
}

static void node_changed(Monitor *monitor, const Change *change) {
    const Node *before = as_node(change->before), *after = as_node(change->after);
    kept_note_node(monitor, news(monitor), change);
    if (after != NULL && !actor_is_controller(change->actor) &&
        after->annotations.preserve !=
            (before != NULL ? before->annotations.preserve : PRESERVE_ABSENT))
        note_annotation(monitor, change->name, after->annotations.preserve);
}

static void vm_changed(Monitor *monitor, const Change *change) {
    if (!change_deletes(change) || !actor_may_be_controller(change->actor))
        return;
    const Machine *machine = store_machine(monitor->context->truth, change->name);
    if (machine != NULL && machine->meta.deleted == NO_STAMP)
        review_deletion(monitor, change, machine);
}

static void pool_changed(Monitor *monitor, const Change *change) {
    const Pool *before = as_pool(change->before), *after = as_pool(change->after);
    kept_note_pool(monitor, news(monitor), change);
    if (before != NULL && after != NULL &&
        after->spec.auto_preserve_max > before->spec.auto_preserve_max)
        *places_added_at(monitor) = monitor_clock(monitor);
}

static bool has_preservation(const CheckContext *context) {
    return policy_is_on(context->policy, SWITCH_PRESERVATION);
}

static void start(Monitor *monitor) {
    *preservations(monitor) = TABLE_OF(Preservation);
    *places_added_at(monitor) = LONG_AGO;
    kept_start(monitor, news(monitor));
    FOR_EACH_OBJECT (Machine, machine, monitor->context->truth) {
        const Node *node = store_node(monitor->context->truth, machine->meta.name);
        Preserve value = node != NULL && !preserve_is_blank(node->annotations.preserve)
                             ? node->annotations.preserve
                             : machine->annotations.preserve;
        if (!preserve_is_blank(value) && value != PRESERVE_AUTO)
            note_annotation(monitor, machine->meta.name, value);
    }
}

const Checker checker_PRESERVATION_HONOURED = {
    .size = sizeof(Preservations),
    .applies = has_preservation,
    .start = start,
    .changed = {[KIND_POOL] = pool_changed,
                [KIND_MACHINE] = machine_changed,
                [KIND_NODE] = node_changed,
                [KIND_VM] = vm_changed},
};
