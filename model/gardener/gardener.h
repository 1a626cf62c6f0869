// What Gardener runs beside MCM and the autoscaler: dependency-watchdog's prober, and the worker
// controller with the gardenlet's steps around it. Both are idle until something concerns them.
//
// The other functions are a user's changes to the Shoot. Each starts a reconcile, and returns false
// where there is no Gardener or the change is none.
#ifndef MODEL_GARDENER_GARDENER_H
#define MODEL_GARDENER_GARDENER_H

#include "model/world/world.h"

// Call last. Does nothing without Gardener's defaults, or without MCM.
void gardener_launch(Api *api, const Policy *policy, World *world);

bool gardener_reconcile(Api *api);
bool gardener_hibernate(Api *api, bool enabled);

// Its deployment is deleted once all that remain are available.
bool gardener_remove_pool(Api *api, uint32_t pool);

// What the user last asked for, which the autoscaler may not have been given yet.
PoolLimits gardener_wanted_limits(Api *api, uint32_t pool);

// Without Gardener, the autoscaler is restarted with them at once.
void gardener_set_limits(Api *api, uint32_t pool, PoolLimits limits);

#endif
