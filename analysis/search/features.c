#include "analysis/search/features.h"

#include "model/objects/kinds.h"

static uint64_t state_of_machine(const Machine *machine) {
    return (uint64_t)machine->status.phase << 3 | (uint64_t)machine_is_preserved(machine) << 2 |
           (uint64_t)!preserve_is_blank(machine->annotations.preserve) << 1 |
           (machine->annotations.priority == PRIORITY_DELETE_FIRST);
}

static uint64_t state_of_node(const Node *node) {
    return (uint64_t)node->spec.unschedulable << 3 | (uint64_t)node_is_ready(node) << 2 |
           (uint64_t)!preserve_is_blank(node->annotations.preserve) << 1 |
           node_has_taint(node, TAINT_TO_BE_DELETED);
}

// Ten bits.
static uint64_t state_of(const Object *object) {
    if (object == NULL)
        return 0;
    uint64_t own = object->kind == KIND_MACHINE ? state_of_machine(as_machine(object))
                   : object->kind == KIND_NODE  ? state_of_node(as_node(object))
                                                : 0;
    return own << 2 | (object->deleted != NO_STAMP ? 2 : 1);
}

// None, one or several in each phase that takes a controller's attention.
static uint64_t count_phases(FeatureWatch *watch, const Change *change) {
    static const Phase watched[] = {PHASE_PENDING, PHASE_UNKNOWN, PHASE_FAILED, PHASE_TERMINATING};
    if (change->before != NULL)
        watch->phases[as_machine(change->before)->status.phase]--;
    if (change->after != NULL)
        watch->phases[as_machine(change->after)->status.phase]++;
    uint64_t counts = 0;
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        counts = counts << 2 | (uint64_t)CLAMP(watch->phases[watched[i]], 0, 2);
    return counts;
}

// An object's number counts only while it is small, or every run of a large cluster would be new.
static void note_change(Observer *observer, const Change *change) {
    enum { NUMBERS = 16 };
    FeatureWatch *watch = CONTAINER_OF(observer, FeatureWatch, observer);
    Novelty *novelty = *watch->novelty;
    if (novelty == NULL)
        return;
    uint64_t sort = (uint64_t)change->kind << 26 | (uint64_t)change->actor << 20 |
                    state_of(change->before) << 10 | state_of(change->after);
    novelty_note(novelty, sort << 16 | LESSER(change->name.number, NUMBERS));
    novelty_note(novelty, ~(sort << 32 | watch->last_sort));
    if (change->kind == KIND_MACHINE)
        novelty_note(novelty, sort << 16 | 1U << 15 | count_phases(watch, change));
    watch->last_sort = sort;
}

FeatureWatch feature_watch(Novelty *const *novelty) {
    return (FeatureWatch){.observer = {.kinds = ALL_KINDS, .changed = note_change},
                          .novelty = novelty};
}
