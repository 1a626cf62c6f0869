// What a scale-down writes, computed without any request. The steps and the loop share it.
#ifndef MODEL_AUTOSCALER_WRITES_H
#define MODEL_AUTOSCALER_WRITES_H

#include "model/objects/kinds.h"
#include "model/policy/policy.h"
#include "sim/arena.h"

// Gives the node the hard taint, unless it has it, which keeps the taint's time.
void mark_to_be_deleted(Node *node, Stamp now);

// Whether the provider passes over a machine that is on its way out already.
bool machine_is_leaving(const Policy *policy, const Machine *machine);

// Whether this generation reads the entry as its machine's name
// (getMachineNamesTriggeredForDeletion).
bool entry_is_understood(const Policy *policy, const DeletionEntry *entry);

// computeScaleDownData. Lists the machines that `pool` does not list yet and lowers its replicas by
// as many. Moves those to the front of `machines`, and returns how many they are; after 0, `pool`
// is as it was.
size_t list_for_deletion(Pool *pool, const Policy *policy, Arena *arena, Stamp now, Name *machines,
                         size_t count);

#endif
