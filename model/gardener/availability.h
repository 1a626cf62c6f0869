// What the worker controller waits for. Each polls for five minutes, and fails at once on a failed
// request or a failed machine.
#ifndef MODEL_GARDENER_AVAILABILITY_H
#define MODEL_GARDENER_AVAILABILITY_H

#include "model/gardener/shoot.h"

// Until they are available and up to date or, for a hibernation, empty.
ApiError await_wanted_deployments(Process *process, const Shoot *shoot, bool hibernating);

// Until they are gone.
ApiError await_unwanted_deployments(Process *process, const Shoot *shoot);

// Whether a deployment that MCM has had time for lacks the set of its class.
bool mcm_is_stuck(Process *process);

#endif
