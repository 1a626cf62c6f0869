// Which machines a set gives up first.
#include "model/mcm/manager/machineset.h"

// The words of HOOK_VICTIM.
typedef enum { RANK_FIRST, RANK_USUAL, RANK_LAST, RANK_SKIPPED } Rank;

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static bool is_protected(const Process *process, const Machine *machine) {
    return machine_is_preserved(machine) &&
           !machine_preservation_expired(machine, process_now(process));
}

static int preservation_order(const Process *process, const Machine *a, const Machine *b) {
    int order = compare(is_protected(process, a), is_protected(process, b));
    if (order != 0 || !is_protected(process, a) || !is_on(process, SWITCH_COUNT_PRESERVED_FAILED))
        return order;
    order =
        compare(a->annotations.preserve != PRESERVE_AUTO, b->annotations.preserve != PRESERVE_AUTO);
    return order != 0 ? order : compare(a->status.preserved_until, b->status.preserved_until);
}

static Stamp mark_rank(const Machine *machine) {
    return stamp_is_time(machine->annotations.marked_at) ? machine->annotations.marked_at
                                                         : STAMP_UNREADABLE;
}

// Preservation outranks even priority 1.
static int victim_order(Process *process, const Machine *a, const Machine *b) {
    MODELS("ActiveMachines.Less");
    // Upstream's map lacks the other phases, which so rank first, with Terminating.
    static const uint8_t phase_rank[PHASE_COUNT] = {
        [PHASE_FAILED] = 1,  [PHASE_CRASH_LOOP] = 2, [PHASE_UNKNOWN] = 3,
        [PHASE_PENDING] = 4, [PHASE_AVAILABLE] = 5,  [PHASE_RUNNING] = 6};
    int order = preservation_order(process, a, b);
    if (order == 0)
        order = compare(a->annotations.priority, b->annotations.priority);
    if (order == 0 && is_on(process, SWITCH_SORT_BY_MARK_TIME))
        order = compare(mark_rank(a), mark_rank(b));
    if (order == 0)
        order = compare(phase_rank[a->status.phase], phase_rank[b->status.phase]);
    return order != 0 ? order : compare(a->meta.created, b->meta.created);
}

// An insertion sort, since machines come nearly in order.
void sort_machines(const SetPass *pass, Machines machines, size_t wanted, MachineOrder order) {
    Machine **items = machines.items;
    for (size_t i = 1; i < machines.count; i++) {
        Machine *moved = items[i];
        size_t place = i;
        for (; place > 0 && order(pass->process, moved, items[place - 1]) < 0; place--)
            items[place] = items[place - 1];
        items[place] = moved;
    }
    if (wanted < machines.count && order(pass->process, items[wanted - 1], items[wanted]) == 0 &&
        process_breaks_tie(pass->process, KIND_MACHINESET, pass->set.meta.name)) {
        Machine *spared = items[wanted - 1];
        items[wanted - 1] = items[wanted];
        items[wanted] = spared;
    }
}

void choose_victims(const SetPass *pass, Machines candidates, size_t wanted, Machines *victims) {
    MODELS("getMachinesToDelete");
    Rank *ranks = SCRATCH_ARRAY(pass->process->sim, Rank, candidates.count);
    for (size_t i = 0; i < candidates.count; i++)
        ranks[i] = (Rank)HOOKED(pass->process, HOOK_VICTIM, RANK_USUAL, &candidates.items[i]->meta,
                                &pass->set.meta);
    for (Rank rank = RANK_FIRST; rank < RANK_SKIPPED && wanted > 0; rank++) {
        Machines group = {victims->items + victims->count, 0};
        for (size_t i = 0; i < candidates.count; i++)
            if (ranks[i] == rank)
                group.items[group.count++] = candidates.items[i];
        sort_machines(pass, group, wanted, victim_order);
        size_t taken = LESSER(wanted, group.count);
        victims->count += taken;
        wanted -= taken;
    }
}
