// Gardener's machine-controller-manager, which is two processes: `mcm` for deployments and sets,
// and `provider` for machines.
#ifndef MODEL_MCM_MCM_H
#define MODEL_MCM_MCM_H

#include "model/world/world.h"

// Completes a pool as MCM would have left it an hour ago, and creates it with its set, class and
// machines.
void mcm_settle_pool(Api *api, const Policy *policy, Pool *pool);

void mcm_launch(Api *api, const Policy *policy, World *world);

#endif
