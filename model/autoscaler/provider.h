// Gardener's `mcm` cloud provider, in all its generations. Every read is from the cache, and every
// write is an update of a whole object, so a stale read ends in a conflict and a retry.
#ifndef MODEL_AUTOSCALER_PROVIDER_H
#define MODEL_AUTOSCALER_PROVIDER_H

#include "model/autoscaler/attempts.h"

static inline const Pool *cached_pool(Process *process, uint32_t pool) {
    return store_pool(lister_view(process, KIND_POOL, (Name){pool, 0}), (Name){pool, 0});
}

static inline const Machine *cached_machine(Process *process, Name name) {
    return store_machine(lister_view(process, KIND_MACHINE, name), name);
}

Membership provider_membership(Autoscaler *autoscaler, Name name);

static inline bool provider_manages(Autoscaler *autoscaler, Name name) {
    return provider_membership(autoscaler, name) == MEMBER_LISTED;
}

// By how many nodes a listed pool may shrink, and grow. Either may be negative.
int32_t provider_spare_nodes(Autoscaler *autoscaler, uint32_t pool);
int32_t provider_room(Autoscaler *autoscaler, uint32_t pool);

int32_t provider_target_size(Autoscaler *autoscaler, uint32_t pool);

// Whether a refresh would find nothing to do for the pool.
bool provider_is_at_rest(Autoscaler *autoscaler, uint32_t pool);

// An error ends the pass.
ApiError provider_refresh(Autoscaler *autoscaler);

ApiError provider_increase_size(Autoscaler *autoscaler, uint32_t pool, int32_t by);

ApiError provider_delete_nodes(Autoscaler *autoscaler, Victims victims);

#endif
