// One pass of the MachineSet controller.
#ifndef MODEL_MCM_MANAGER_MACHINESET_H
#define MODEL_MCM_MANAGER_MACHINESET_H

#include "model/mcm/manager/manager.h"

enum { BURST_REPLICAS = 100 };

// Copies that a pass holds, in some order.
typedef struct {
    Machine **items;
    size_t count;
} Machines;

// Upstream lists all of a set's machines from the cache, once. We take their sums, and copies of
// only those that the pass could act on.
typedef struct {
    Process *process;
    MachineSet set; // read live
    MachineCounts counts;
    Machines listed;
} SetPass;

// Room for any selection from the pass's machines.
static inline Machines no_machines(const SetPass *pass) {
    return (Machines){SCRATCH_ARRAY(pass->process->sim, Machine *, pass->listed.count), 0};
}

// Whether machines in phase Terminating count as replicas.
static inline bool counts_terminating(const Process *process) {
    return is_on(process, SWITCH_COUNT_ALL_MACHINES) && !is_on(process, SWITCH_SKIP_TERMINATING);
}

// replicas.c
ApiError manage_replicas(SetPass *pass);
void terminate_machines(const SetPass *pass, Machines victims);

// victims.c
typedef int (*MachineOrder)(Process *process, const Machine *a, const Machine *b);

// Stable. Where the first `wanted` end inside a run of equals, a schedule may break the tie.
void sort_machines(const SetPass *pass, Machines machines, size_t wanted, MachineOrder order);

// getMachinesToDelete: adds `wanted` of the candidates, or as many as may go, to `victims`.
void choose_victims(const SetPass *pass, Machines candidates, size_t wanted, Machines *victims);

// set_preservation.c
ApiError manage_auto_preservation(SetPass *pass);
bool should_terminate_failed(const SetPass *pass, const Machine *machine);

// machineset.c. Applies `edit` to the cache's copy and writes it, starting over after a conflict.
typedef void (*MachineEdit)(Machine *machine);
ApiError update_machine_with_retries(Process *process, Name name, MachineEdit edit,
                                     Machine *updated);

#endif
