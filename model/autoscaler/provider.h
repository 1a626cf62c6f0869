// Gardener's `mcm` cloud provider, in all its generations. Every read is from the cache, and every
// write is an update of a whole object, so a stale read ends in a conflict and a retry.
#ifndef MODEL_AUTOSCALER_PROVIDER_H
#define MODEL_AUTOSCALER_PROVIDER_H

#include "model/autoscaler/state.h"

// Gardener redeploys the autoscaler without a pool that is gone. Here it simply drops out.
static inline bool is_autoscaled(const Autoscaler *autoscaler, uint32_t pool) {
    const Process *process = &autoscaler->process;
    return is_managed_by_mcm(process->spec, (Name){pool, 0}) &&
           process->spec->pools[pool].max > 0 &&
           store_pool(&process->cache, (Name){pool, 0}) != NULL;
}

// Whether NodeGroupForNode finds a group for this node or placeholder.
static inline bool provider_manages(const Autoscaler *autoscaler, Name name) {
    return is_autoscaled(autoscaler, name.owner) &&
           store_machine(&autoscaler->process.cache, name) != NULL;
}

int32_t provider_target_size(Autoscaler *autoscaler, uint32_t pool);

// An error ends the pass.
ApiError provider_refresh(Autoscaler *autoscaler);

ApiError provider_increase_size(Autoscaler *autoscaler, uint32_t pool, int32_t by);

// Machines of one pool that are to go.
typedef struct {
    Name *machines; // the provider may reorder and overwrite them
    size_t count;
    const Node *node; // of the only machine; NULL if they are unregistered
} Victims;

ApiError provider_delete_nodes(Autoscaler *autoscaler, Victims victims);

#endif
