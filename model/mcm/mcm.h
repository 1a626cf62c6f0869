// Gardener's machine-controller-manager, which is two processes: `mcm` for deployments and sets,
// and `provider` for machines.
#ifndef MODEL_MCM_MCM_H
#define MODEL_MCM_MCM_H

#include "model/world/world.h"

// Completes a pool as MCM would have left it an hour ago, and creates it with its set, class and
// machines.
void mcm_settle_pool(Api *api, const Policy *policy, Pool *pool);

// Before the launch: the provider last reconciled this machine `ago`, so that its next pass comes
// when that period ends and not at the start.
void mcm_note_last_pass(Api *api, Name machine, Duration ago);

void mcm_launch(Api *api, const Policy *policy, World *world);

#endif
