// The `scale-up` and `scale-down` steps: the autoscaler's writes, made at once and whether or not
// its loop runs. Each returns false if its target does not exist.
#ifndef MODEL_AUTOSCALER_STEPS_H
#define MODEL_AUTOSCALER_STEPS_H

#include "model/kube/api.h"
#include "model/policy/policy.h"

bool autoscaler_step_scale_up(Api *api, uint32_t pool, int32_t by);

// Closes the nodes, then asks each pool to lose their machines, as the policy's generation of the
// provider does. Names without a Node are ignored; false means that none had one.
bool autoscaler_step_scale_down(Api *api, const Policy *policy, const Name *nodes, size_t count);

// Whether the provider could give up the machine of every one of these nodes.
// A pool with an old set counts as rolling out, whatever its status says yet.
bool autoscaler_would_scale_down(const Api *api, const Policy *policy, const Name *nodes,
                                 size_t count);

#endif
